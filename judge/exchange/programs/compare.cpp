// A checker that is called, and answers, as one written with testlib:
// checker INPUT OUTPUT ANSWER. It compares by the settings above.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

using std::string;

bool is_space(char c) { return c == ' ' || ('\t' <= c && c <= '\r'); }

// Reads a file with one spelling for all that is not to matter. Each token, or
// else each line, ends in a newline.
string normal_form(const char* path) {
  FILE* file = std::fopen(path, "rb");
  if (!file) {
    std::fprintf(stderr, "FAIL cannot read %s\n", path);
    std::exit(3);
  }
  string text;
  for (int c; (c = std::getc(file)) != EOF;) {
    if (ignore_case && 'A' <= c && c <= 'Z') c += 'a' - 'A';
    bool after_space = text.empty() || is_space(text.back());
    if (tokens && is_space(c)) {
      if (!after_space) text += '\n';
    } else if (squeeze_blanks && (c == ' ' || c == '\t')) {
      if (!after_space) text += ' ';
    } else if (exact || c != '\r') {
      while (!exact && c == '\n' && !text.empty() && (text.back() == ' ' || text.back() == '\t')) text.pop_back();
      text += c;
    }
  }
  while (!exact && !text.empty() && is_space(text.back())) text.pop_back();
  return text + '\n';
}

// Returns NaN, which is near nothing, for all but a finite decimal number.
double decimal(const string& token) {
  char* end;
  double x = std::strtod(token.c_str(), &end);
  bool plain = !token.empty() && token.find_first_not_of("0123456789+-.eE") == string::npos;
  return plain && !*end && std::isfinite(x) ? x : NAN;
}

bool is_near(const string& expected, const string& got) {
  if (absolute == 0 && relative == 0) return false;
  double want = decimal(expected), size = std::fabs(want);
  return std::fabs(want - decimal(got)) <= std::fmax(absolute, relative * size) + std::ldexp(size, -51);
}

string next_piece(const string& text, size_t& at) {
  size_t start = at;
  at = text.find('\n', start) + 1;
  return text.substr(start, at - 1 - start);
}

int main(int argc, char** argv) {
  if (argc < 4) return 3;
  string output = normal_form(argv[2]), answer = normal_form(argv[3]);
  size_t i = 0, j = 0;
  for (int n = 1; i < answer.size() && j < output.size(); n++) {
    string expected = next_piece(answer, i), got = next_piece(output, j);
    if (expected != got && !is_near(expected, got)) {
      std::fprintf(stderr, "wrong answer %s %d: expected \"%.60s\", got \"%.60s\"\n", tokens ? "token" : "line", n, expected.c_str(), got.c_str());
      return 1;
    }
  }
  if (i < answer.size() || j < output.size()) {
    std::fprintf(stderr, "wrong answer the output is too %s\n", i < answer.size() ? "short" : "long");
    return 1;
  }
  std::fputs("ok\n", stderr);
}
