# Makes an ICPC output validator of the testlib checker or interactor in referee.py.
import os
import re
import subprocess
import sys

ACCEPTED, REJECTED = 42, 43


def credit_of(status, message):
    """From 0 to 1, or negative for the jury's own failure."""
    partial = re.match(r"partially correct \((\S+)\)", message)
    points = re.match(r"points (\S+)", message)
    if partial:
        return float(partial[1]) / 100
    if points and status == 7:
        return float(points[1]) / (100 if float(points[1]) > PERCENT_ABOVE else 1)
    if message.startswith("Traceback"):
        return -1
    return {0: 1, 1: 0, 2: 0, 4: 0, 8: 0}.get(status, -1)


test, answer, feedback, *more = sys.argv[1:]
output = os.path.join(feedback, "output")
if not INTERACTIVE:
    with open(output, "wb") as copy:
        copy.writelines(line.replace(b"\r\n", b"\n") for line in sys.stdin.buffer)
referee = os.path.join(os.path.dirname(os.path.abspath(__file__)), "referee.py")
run = subprocess.run([sys.executable, referee, test, output, answer, *more], stderr=subprocess.PIPE)
with open(os.path.join(feedback, "judgemessage.txt"), "wb") as messages:
    messages.write(run.stderr)
credit = credit_of(run.returncode, run.stderr.decode(errors="replace"))
if not 0 <= credit <= 1:
    sys.exit("the referee failed: " + run.stderr.decode(errors="replace"))
if SCORED and 0 < credit < 1:
    with open(os.path.join(feedback, "score_multiplier.txt"), "w") as score:
        print(credit, file=score)
    sys.exit(ACCEPTED)
sys.exit(ACCEPTED if credit == 1 else REJECTED)
