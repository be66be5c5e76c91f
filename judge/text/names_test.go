package text

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
)

func inGBK(s string) string {
	encoded, _ := simplifiedchinese.GBK.NewEncoder().String(s)
	return encoded
}

func TestGBKNamesAreDecodedAlone(t *testing.T) {
	for name := range strings.FieldsSeq("张三 郑伟 谢强 叶平 叶英 谢小 陆梅 毛平 钱伟 郑志强 陆小梅 GD-01郑伟 A谢强.cpp") {
		if got := DecodeNames([]string{inGBK(name)})[0]; got != name {
			t.Errorf("%s became %s", name, got)
		}
	}
}

func TestUTF8NamesAreKept(t *testing.T) {
	const clear = "li-si 郑伟 赵海 José Zoë Müller Dvořák Conceição Nguyễn Иван Хана Νίκος 田中さくら 김민수 阿里·江 🙂"
	for name := range strings.FieldsSeq(clear + " Ян дп α n² Անի «два»") {
		if got := DecodeNames([]string{name})[0]; got != name {
			t.Errorf("%s became %s", name, got)
		}
	}
	for name := range strings.FieldsSeq(clear) {
		if got := DecodeNames([]string{name, inGBK("张三")})[0]; got != name {
			t.Errorf("beside GBK, %s became %s", name, got)
		}
	}
}

func TestNamesAreDecodedByPartAndInCompany(t *testing.T) {
	got := DecodeNames([]string{inGBK("张三") + "/乌龟棋.cpp", "李四/" + inGBK("乌龟棋.cpp"), inGBK("魏伟/")})
	if want := []string{"张三/乌龟棋.cpp", "李四/乌龟棋.cpp", "魏伟/"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
