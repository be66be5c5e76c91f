// A checker that is called, and answers, as one written with testlib:
// checker INPUT OUTPUT ANSWER. It compares by the settings above.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

using std::string;

bool is_space(char c) { return c == ' ' || ('\t' <= c && c <= '\r'); }

string contents(const char* path) {
  FILE* file = std::fopen(path, "rb");
  if (!file) {
    std::fprintf(stderr, "FAIL cannot read %s\n", path);
    std::exit(3);
  }
  string text;
  for (int c; (c = std::getc(file)) != EOF;) text += c;
  return text;
}

// Drops a byte order mark and a final Ctrl-Z, and ends each line with LF.
string plain_text(string saved) {
  if (saved.compare(0, 3, "\xef\xbb\xbf") == 0) saved.erase(0, 3);
  size_t end = saved.find('\x1a', saved.find_last_not_of("\x1a\r\n") + 1);
  if (end != string::npos) saved.erase(end);
  string text;
  for (size_t i = 0; i < saved.size(); i++) {
    if (saved[i] != '\r') text += saved[i];
    else if (saved.compare(i, 2, "\r\n") != 0 && saved.compare(i, 3, "\r\r\n") != 0) text += '\n';
  }
  return text;
}

// Gives one spelling for all that is not to matter. Each token, or else each
// line, ends in a newline.
string normal_form(const string& written) {
  string text;
  for (char c : written) {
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
  if (strict && !text.empty() && text.back() != '\n') text += '\n';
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

// Returns what is wrong with the output, or nothing.
string difference(const string& written_answer, const string& written_output) {
  string answer = normal_form(written_answer), output = normal_form(written_output);
  size_t i = 0, j = 0;
  for (int n = 1; i < answer.size() && j < output.size(); n++) {
    string expected = next_piece(answer, i), got = next_piece(output, j);
    if (expected != got && !is_near(expected, got)) {
      string place = (tokens ? "token " : "line ") + std::to_string(n);
      return place + ": expected \"" + expected.substr(0, 60) + "\", got \"" + got.substr(0, 60) + "\"";
    }
  }
  return i < answer.size() ? "the output is too short" : j < output.size() ? "the output is too long" : "";
}

int main(int argc, char** argv) {
  if (argc < 4) return 3;
  string output = contents(argv[2]), answer = plain_text(contents(argv[3]));
  string fault = difference(answer, output);
  if (!fault.empty()) fault = difference(answer, plain_text(output));
  std::fprintf(stderr, "%s %s\n", fault.empty() ? "ok" : "wrong answer", fault.c_str());
  return !fault.empty();
}
