# shellcheck shell=bash
# Arithmetic on what was measured.

calc() { awk "BEGIN { print $1 }"; }

# seconds_since EPOCHREALTIME
seconds_since() { calc "$EPOCHREALTIME - $1"; }

# percentile P: of the numbers on standard input, by nearest rank.
percentile() { sort -g | awk -v p="$1" '{ v[NR] = $1 } END { if (!NR) exit 1; print v[int((NR * p + 99) / 100)] }'; }

# median NAME: of the numbers in the file $WORK/NAME.
median() { percentile 50 <"$WORK/$1"; }

# judge FIGURE LIMIT UNIT
judge() { echo "(target $2$3: $(calc "($1 <= $2 ? \"met\" : \"MISSED\")"))"; }

judge_at_least() { echo "(target at least $2$3: $(calc "($1 >= $2 ? \"met\" : \"MISSED\")"))"; }

# compare LABEL UNIT OURS REFERENCE LIMIT: the medians of two files in $WORK, and their ratio.
compare() {
  local ours reference ratio
  ours=$(median "$3")
  reference=$(median "$4")
  ratio=$(calc "$ours / $reference")
  printf '  %-22s %7.1f against %7.1f %s, ratio %.2f %s\n' "$1" "$ours" "$reference" "$2" "$ratio" "$(judge "$ratio" "$5" x)"
}
