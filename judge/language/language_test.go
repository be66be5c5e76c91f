package language

import "testing"

func TestBuiltInLanguagesAreWellFormed(t *testing.T) {
	table, err := NewTable(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, id := range []string{
		"c", "cpp", "python", "pypy", "java", "go", "rust", "javascript", "pascal", Executable,
	} {
		if err := table[id].check(); err != nil {
			t.Error(err)
		}
	}
}

func TestUsersLanguages(t *testing.T) {
	table, err := NewTable(Table{
		"cpp":   {Flags: "-DLOCAL"},
		"debug": {Like: "cpp"},
		"pypy":  {Extensions: []string{".py"}},
		"a":     {Like: "pypy", Extensions: []string{".a"}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"a.CPP": "cpp", "a.py": "pypy", "a.a": "a"} {
		if l, err := table.Of(Source{Name: name}); err != nil || l.ID != want {
			t.Errorf("%s is %+v, want %s: %v", name, l, want, err)
		}
	}
	if l := table["debug"]; l.Flags != "-DLOCAL" || l.Compile == "" {
		t.Errorf("debug did not borrow from cpp: %+v", l)
	}
	for _, bad := range []*Language{
		{Like: "cobol"}, {Like: "x"}, {Name: "no run"}, {Like: "c", Reason: "("}, {Like: "c", TimeFactor: -1},
	} {
		if _, err := NewTable(Table{"x": bad}); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
}

func TestJavaClasses(t *testing.T) {
	const main = " public static void main(String[] a) {} "
	for code, want := range map[string][2]string{
		"class A {" + main + "}": {"Main",
			"A"},
		"class A {" + main + "} public final class B {" + main +
			"}": {"B", "B"},
		"package p.q; public class A { public static class B {" + main +
			"}}": {"A", "p.q.A$B"},
		`/* public class X { */ class A { char c = '{'; String s = "}\""; Object o = A.class;` + main +
			"}": {"Main", "A"},
		"@SuppressWarnings({\"a\"}) public class A<T> implements Runnable { int record;" + main +
			"}": {"A", "A"},
		"public enum E { X;" + main +
			"}": {"E", "E"},
		"class H { static void main(int a) {} } class A {" + main +
			"}": {"Main", "A"},
		"public class H { public static void main(String[] a, int b) {} } class A {" + main +
			"}": {"H", "A"},
		"class H { void main(String[] a) {} } class A { static public void main(final String... a) {} }": {"Main",
			"A"},
		"class H { public static void main(String a) {} } class A { public static void main(String a []) {} }": {"Main",
			"A"},
		"class H { public static void main() {} } class A {" + main +
			"}": {"Main", "A"},
		"not java": {"Main", "Main"},
	} {
		if file, class := javaClasses([]byte(code)); [2]string{file, class} != want {
			t.Errorf("%s: got %s and %s, want %v", code, file, class, want)
		}
	}
}
