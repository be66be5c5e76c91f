package queue

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func all(Ticket) bool { return true }

// take returns the next ticket that fits, or a zero one if there is none for a moment.
func take(t *testing.T, q *Queue, fits func(Ticket) bool) Ticket {
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	ticket, _ := q.Take(ctx, fits)
	return ticket
}

// expect judges all that waits, one at a time, and demands the order of their IDs.
func expect(t *testing.T, q *Queue, want ...int) {
	t.Helper()
	var got []int
	for ticket := take(t, q, all); ticket.ID != 0; ticket = take(t, q, all) {
		got = append(got, ticket.ID)
		q.Finish(ticket, true)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the order is %v, want %v", got, want)
	}
}

// queueOf has a ticket for each of the senders, with IDs from 1.
func queueOf(senders ...int) *Queue {
	q := New()
	for i, account := range senders {
		q.Add(Ticket{ID: i + 1, Account: account})
	}
	return q
}

func TestAFloodHoldsNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { expect(t, queueOf(1, 1, 1, 1, 2, 2, 3), 1, 5, 7, 2, 6, 3, 4) })
}

func TestAnEmptyLineRemembersItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := queueOf(1, 2)
		expect(t, q, 1, 2)
		q.Add(Ticket{ID: 3, Account: 2})
		q.Add(Ticket{ID: 4, Account: 1})
		expect(t, q, 4, 3)
	})
}

func TestAnAccountHasOneOutAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := queueOf(1, 1, 2)
		first := take(t, q, all)
		expect(t, q, 3)
		q.Finish(first, true)
		expect(t, q, 2)
	})
}

func TestPriorityComesFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New()
		q.Add(Ticket{ID: 1, Account: 1, Priority: Rejudged})
		q.Add(Ticket{ID: 2, Account: 2, Priority: OffTheBoard})
		q.Add(Ticket{ID: 3, Account: 1})
		q.Add(Ticket{ID: 4, Account: 1})
		expect(t, q, 3, 4, 2, 1)
	})
}

func TestAJudgePassesOverWhatDoesNotFit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := queueOf(1, 1)
		q.Finish(take(t, q, func(ticket Ticket) bool { return ticket.ID == 2 }), true)
		expect(t, q, 1)
	})
}

func TestOthersGoAheadOfWhatIsPostponed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := queueOf(1, 1)
		q.Postpone(take(t, q, all))
		expect(t, q, 2)
		time.Sleep(time.Second)
		q.Postpone(take(t, q, all))
		time.Sleep(time.Second)
		expect(t, q)
		time.Sleep(time.Second)
		expect(t, q, 1)
	})
}
