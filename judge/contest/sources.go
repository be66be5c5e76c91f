package contest

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io"
	"path"
	"regexp"
	"strings"
)

// WriteSources writes the submissions that count, or else the others, to a zip
// file, as NAME/PROBLEM/NUMBER-VERDICT.EXT.
func (v View) WriteSources(w io.Writer, counting bool) error {
	if err := v.MustOrganise(); err != nil {
		return err
	}
	archive := zip.NewWriter(w)
	for s := range v.Log() {
		if s.Counts != counting {
			continue
		}
		source, err := v.contest.store.Source(s.ID)
		if err != nil {
			return err
		}
		file := fmt.Sprintf("%d-%s%s", s.Number, cmp.Or(s.Verdict.String(), "pending"), path.Ext(s.File))
		name := path.Join(folderName(v.Sender(s.Account).Name), s.Problem, file)
		f, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: s.Time})
		if err == nil {
			_, err = f.Write(source)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

// unportable matches what some system refuses, drops or hides in a folder's name, and the escape itself.
var unportable = regexp.MustCompile(`(?i)[%/\\:*?"<>|\pC]|^\.|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// folderName escapes a name as an address would, so that no two accounts share a folder.
func folderName(name string) string {
	return unportable.ReplaceAllStringFunc(name, func(part string) string {
		return "%" + strings.ReplaceAll(fmt.Sprintf("% X", part), " ", "%")
	})
}
