package clics

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"grader/judge/contest"
	"grader/judge/language"
	"grader/judge/server/transport"
)

type submitRequest struct {
	Problem  string   `json:"problem_id"`
	Language string   `json:"language_id,omitempty"`
	Team     string   `json:"team_id,omitempty"`
	Files    []zipped `json:"files"`
}

type zipped struct {
	Data []byte `json:"data"`
}

func submit(w http.ResponseWriter, r *http.Request, v contest.View) error {
	if err := v.MustSignIn(); err != nil {
		return err
	} else if v.Organiser() {
		return contest.Refuse(contest.Forbidden, "The organiser is not a team, and can submit only on the pages.")
	}
	read := readJSON
	if strings.HasPrefix(r.Header.Get("Content-Type"), "multipart/") {
		read = readMultipart
	}
	request, source, err := read(r, int64(v.Settings.SourceLimit)+1)
	if err != nil {
		return transport.Malformed(err)
	} else if request.Team != "" && request.Team != strconv.Itoa(v.Account.ID) {
		return contest.Refuse(contest.Forbidden, "A team submits only for itself.")
	}
	source.Language = request.Language
	added, err := v.Submit(request.Problem, source)
	if err != nil {
		return err
	}
	w.Header().Set("Location", fmt.Sprintf("/api/contests/%s/submissions/%d", v.Settings.ID, added.Number))
	w.WriteHeader(http.StatusCreated)
	return reply(w, submissionOf(v, added))
}

// readJSON unpacks no more than limit bytes of the source.
func readJSON(r *http.Request, limit int64) (request submitRequest, s language.Source, err error) {
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		return request, s, err
	} else if len(request.Files) != 1 {
		return request, s, errors.New("files must hold one zip")
	}
	data := request.Files[0].Data
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return request, s, err
	}
	isClutter := func(f *zip.File) bool { return f.Mode().IsDir() || strings.HasPrefix(f.Name, "__MACOSX/") }
	files := slices.DeleteFunc(archive.File, isClutter)
	if len(files) != 1 {
		return request, s, errors.New("the zip must hold one source file")
	}
	f, err := files[0].Open()
	if err != nil {
		return request, s, err
	}
	s.Name = files[0].Name
	s.Text, err = io.ReadAll(io.LimitReader(f, limit))
	return request, s, err
}

// readMultipart reads what DOMjudge's submit client sends.
func readMultipart(r *http.Request, limit int64) (request submitRequest, s language.Source, err error) {
	if err := r.ParseMultipartForm(4 * limit); err != nil {
		return request, s, err
	}
	request.Problem = cmp.Or(r.FormValue("problem"), r.FormValue("problem_id"))
	request.Language = cmp.Or(r.FormValue("language"), r.FormValue("language_id"))
	files := slices.Concat(r.MultipartForm.File["code[]"], r.MultipartForm.File["code"])
	if len(files) != 1 {
		return request, s, errors.New("code[] must be one source file")
	}
	f, err := files[0].Open()
	if err != nil {
		return request, s, err
	}
	defer f.Close()
	s.Name = files[0].Filename
	s.Text, err = io.ReadAll(f)
	return request, s, err
}

func pack(name string, text []byte) []byte {
	var b bytes.Buffer
	archive := zip.NewWriter(&b) // writing to memory cannot fail
	f, _ := archive.Create(name)
	f.Write(text)
	archive.Close()
	return b.Bytes()
}

func files(w http.ResponseWriter, r *http.Request, v contest.View) error {
	id, _ := strconv.Atoi(r.PathValue("id"))
	d, err := v.Details(id)
	if err == nil {
		w.Header().Set("Content-Type", "application/zip")
		w.Write(pack(d.File, d.Source))
	}
	return err
}

func clarify(w http.ResponseWriter, r *http.Request, v contest.View) error {
	if err := v.MustSignIn(); err != nil {
		return err
	}
	var request struct {
		Text    string   `json:"text"`
		Problem string   `json:"problem_id"`
		ReplyTo string   `json:"reply_to_id"`
		To      []string `json:"to_team_ids"`
		ToOne   string   `json:"to_team_id"`
		Groups  []string `json:"to_group_ids"`
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		return transport.Malformed(err)
	}
	var posted *contest.Clarification
	var err error
	switch public := len(request.To)+len(request.ToOne)+len(request.Groups) == 0; {
	case v.Organiser() && request.ReplyTo != "":
		id, _ := strconv.Atoi(request.ReplyTo[1:])
		posted, err = v.Answer(id, request.Text, public)
	case public:
		posted, err = v.Post(request.Problem, request.Text)
	default:
		err = contest.Refuse(contest.Invalid, "Only a reply can be private, and it goes to the team that asked.")
	}
	if err != nil {
		return err
	}
	list := messages(v, posted)
	o := list[len(list)-1]
	w.Header().Set("Location", fmt.Sprintf("/api/contests/%s/clarifications/%s", v.Settings.ID, o.ID))
	w.WriteHeader(http.StatusCreated)
	return reply(w, o)
}
