package web

import "strconv"

func (s *site) clarifications(v *visit) error {
	return render(s, v, "clarifications", "Clarifications", v.Clarifications())
}

func clarify(v *visit) (err error) {
	if id, absent := strconv.Atoi(v.Field("reply")); absent == nil {
		_, err = v.Answer(id, v.Field("text"), v.Field("public") != "")
	} else {
		_, err = v.Post(v.Field("problem"), v.Field("text"))
	}
	if err != nil {
		return err
	}
	return v.redirect("/clarifications")
}
