package clics

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"grader/judge/contest/standings"
	"grader/judge/language"
	"grader/judge/server/transport"
	"grader/judge/text"
	"grader/judge/verdict"
)

// A Client is a contestant. What the server turns down is a *transport.Error.
type Client struct {
	URL            string // of the site, without /api
	Name, Password string
}

// ErrNoContest is the error where something else answers at the client's URL.
var ErrNoContest = errors.New("the server does not reply as a contest does")

// A Receipt is an acknowledged submission.
type Receipt struct {
	ID      string `json:"id"`
	Problem string `json:"problem_id"`
	Contest string `json:"-"`
	Sealed  bool   `json:"-"` // no verdict will come before the end
}

// A Judgement is a verdict, with a score unless the rules are ICPC's.
type Judgement struct {
	Verdict verdict.Verdict `json:"verdict,omitempty"`
	Score   *verdict.Score  `json:"score,omitempty"`
}

// A Result is what a contestant knows of a submission.
type Result struct {
	ID      string `json:"id"`
	Problem string `json:"problem"`
	Judgement
	URL    string `json:"url"` // of its page
	Sealed bool   `json:"-"`
}

// Send submits a source for the named problem, calls received, and waits for the verdict
// if that says so. It takes the URL as a person writes it. What is theirs to mend is a fault.
func (c Client) Send(ctx context.Context, name string, s language.Source, received func(Result) bool) (Result, error) {
	c.URL = strings.TrimSuffix(strings.TrimRight(c.URL, "/"), "/api")
	if !strings.Contains(c.URL, "://") {
		c.URL = "http://" + c.URL
	}
	receipt, err := c.Submit(ctx, name, s)
	if err != nil {
		return Result{}, c.explain(err)
	}
	r := Result{ID: receipt.ID, Problem: receipt.Problem, URL: c.URL + "/submissions/" + receipt.ID}
	r.Sealed = receipt.Sealed
	if received(r) && !r.Sealed {
		r.Judgement, err = c.Await(ctx, receipt)
	}
	return r, err
}

// explain makes a fault of each failure to submit that is the user's to mend.
func (c Client) explain(err error) error {
	network, _ := errors.AsType[*net.OpError](err)
	if isRefusal(err) {
		return text.Faultf("%v", err)
	} else if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return text.Faultf("%s: %v", c.URL, untrusted.Err).
			WithHint("if the organiser made the certificate, set SSL_CERT_FILE to a copy of it")
	} else if network != nil && network.Op == "dial" && !errors.Is(err, context.Canceled) {
		return text.Faultf("cannot reach %s: %v", c.URL, network.Err).
			WithHint("nothing was submitted; check the address and its port")
	} else if broken, ok := errors.AsType[*url.Error](err); ok && broken.Op == "Post" {
		return fmt.Errorf("%w; %s/submissions shows whether it arrived", broken.Err, c.URL)
	} else if ok && broken.Op == "parse" || errors.Is(err, ErrNoContest) || errors.Is(err, http.ErrSchemeMismatch) {
		return text.Faultf("%s is not a contest's address", c.URL).
			WithHint("give that of its front page, with http:// or https://")
	}
	return err
}

// isRefusal tells the contest's own word from a failure, or from a proxy that answers for a server that is down.
func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*transport.Error](err)
	return ok && refusal.Status < http.StatusInternalServerError
}

// Submit sends a source to the server's contest.
func (c Client) Submit(ctx context.Context, problem string, source language.Source) (Receipt, error) {
	contests, err := call[[]struct {
		ID    string
		Rules standings.Kind
	}](ctx, c, http.MethodGet, "", nil)
	if err != nil || len(contests) != 1 {
		return Receipt{}, cmp.Or(err, ErrNoContest)
	}
	id := contests[0].ID
	now, err := call[struct{ Ended string }](ctx, c, http.MethodGet, "/"+id+"/state", nil)
	if err != nil {
		return Receipt{}, err
	}
	files := []zipped{{pack(filepath.Base(source.Name), source.Text)}}
	body, err := json.Marshal(submitRequest{Problem: problem, Language: source.Language, Files: files})
	if err != nil {
		return Receipt{}, err
	}
	receipt, err := call[Receipt](ctx, c, http.MethodPost, "/"+id+"/submissions", body)
	receipt.Contest, receipt.Sealed = id, contests[0].Rules == standings.OI && now.Ended == ""
	return receipt, err
}

// Await waits for a submission's verdict, also while the server restarts.
func (c Client) Await(ctx context.Context, r Receipt) (j Judgement, err error) {
	const patience = time.Minute
	for began, heard := time.Now(), time.Now(); ; {
		list, err := call[[]struct {
			Type  string `json:"judgement_type_id"`
			Score *verdict.Score
		}](ctx, c, http.MethodGet, "/"+r.Contest+"/judgements?submission_id="+r.ID, nil)
		if isRefusal(err) || err != nil && time.Since(heard) > patience {
			return j, err
		} else if len(list) > 0 {
			code := strings.Replace(list[0].Type, typeID(verdict.RE), verdict.RE.String(), 1)
			j.Score, err = list[0].Score, j.Verdict.UnmarshalText([]byte(code))
			return j, err
		} else if err == nil {
			heard = time.Now()
		}
		// Asking ever more rarely adds at most a fortieth to the wait.
		select {
		case <-time.After(min(5*time.Millisecond+time.Since(began)/40, 2*time.Second)):
		case <-ctx.Done():
			return j, ctx.Err()
		}
	}
}

func call[T any](ctx context.Context, c Client, method, path string, body []byte) (reply T, err error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, c.URL+"/api/contests"+path, bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	request.SetBasicAuth(c.Name, c.Password)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	decoder := json.NewDecoder(io.LimitReader(response.Body, 1<<20))
	if response.StatusCode >= 300 {
		var f transport.Error
		// A proxy's reply has only its status to tell.
		status := response.StatusCode
		if decoder.Decode(&f) != nil && (status == http.StatusBadRequest || status == http.StatusNotFound) {
			return reply, ErrNoContest
		}
		return reply, &transport.Error{Status: status, Message: cmp.Or(f.Message, response.Status)}
	}
	if err := decoder.Decode(&reply); err != nil {
		return reply, fmt.Errorf("%w: %w", ErrNoContest, err)
	}
	return reply, nil
}
