package web

import "strconv"

func (s *site) clarifications(v *visit) error {
	return render(s, v, "clarifications", "Clarifications", v.Clarifications())
}

func clarify(v *visit) (next string, err error) {
	if id, absent := strconv.Atoi(v.Field("reply")); absent == nil {
		_, err = v.Answer(id, v.Field("text"), v.Field("public") != "")
	} else {
		_, err = v.Post(v.Field("problem"), v.Field("text"))
	}
	return "/clarifications", err
}
