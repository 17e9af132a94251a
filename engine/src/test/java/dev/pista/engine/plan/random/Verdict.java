package dev.pista.engine.plan.random;

import dev.pista.engine.plan.steps.CaseDatabases;
import dev.pista.engine.plan.steps.ForwardJudge;
import dev.pista.engine.plan.steps.MigrationCase;
import dev.pista.engine.text.PistaException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * How one pair fared in one mode.
 *
 * @param symptom the fault or refusal without the names in it, so that two of one kind have the same
 * @param report all that the judge said
 */
record Verdict(Outcome outcome, String symptom, String report) {
    enum Outcome {
        PASSED,
        REFUSED,
        FAILED
    }

    /** The refusals under "Limits" in {@code docs/planning.md} that a random pair can deserve. */
    private static final List<Pattern> REFUSALS = List.of(
            Pattern.compile("cannot change how .* is partitioned: .* Make the (two|other) changes in .*"),
            Pattern.compile("cannot change the type of .* repeats its NOT NULL, .*"),
            Pattern.compile("cannot change range type .* while columns hold it.*"),
            Pattern.compile("cannot drop schema .*: extension .* depends on it.*"),
            Pattern.compile("cannot drop or replace .*: PostgreSQL 14 would drop column .*"),
            Pattern.compile("cannot change collation .* cannot be rebuilt.*"),
            // The same limit, where the columns' table is made again.
            Pattern.compile("cannot order the changes to table .*_pista_old.*, collation [^,]*: .*"));

    private static final Pattern NAMES =
            Pattern.compile("\"[^\"]*\"|\\w*[._\\d]\\w*|\\b[a-z]\\b|\\b[tu](id|ref|derived|[abc])\\b");

    static Verdict of(MigrationCase migration, CaseDatabases databases) {
        try {
            ForwardJudge.judge(migration, databases);
            return new Verdict(Outcome.PASSED, "", "");
        } catch (AssertionError fault) {
            return failed(String.valueOf(fault.getMessage()).lines().skip(1).toList());
        } catch (SQLException | PistaException error) {
            List<String> lines = String.valueOf(error.getMessage()).lines().toList();
            return lines.stream().allMatch(line -> refusal(line).isPresent())
                    ? new Verdict(
                            Outcome.REFUSED, refusal(lines.get(0)).orElseThrow().pattern(), lines.get(0))
                    : failed(lines);
        } catch (RuntimeException crash) {
            StringWriter trace = new StringWriter();
            crash.printStackTrace(new PrintWriter(trace));
            return failed(trace.toString().lines().toList());
        }
    }

    private static Verdict failed(List<String> lines) {
        return new Verdict(Outcome.FAILED, symptom(lines), String.join("\n", lines));
    }

    private static Optional<Pattern> refusal(String line) {
        return REFUSALS.stream()
                .filter(pattern -> pattern.matcher(line).matches())
                .findFirst();
    }

    /** The first heading of the report, and its most telling line. */
    private static String symptom(List<String> lines) {
        String heading = lines.get(0).replaceFirst("^(cannot order).*", "$1");
        List<String> body = lines.stream()
                .skip(1)
                .takeWhile(line -> !line.startsWith("-- "))
                .toList();
        String detail = "";
        if (heading.contains("label")) {
            detail = firstWords(body.get(0))
                    + body.stream()
                            .filter(line -> line.contains(": announced"))
                            .findFirst()
                            .orElse("");
        } else if (heading.contains("not run")) {
            detail = body.stream()
                    .filter(line -> line.contains("ERROR") || line.startsWith("HINT"))
                    .findFirst()
                    .orElse(firstWords(body.get(0)));
        } else if (heading.contains("differs") || heading.contains("second plan")) {
            detail = firstWords(body.get(0));
        }
        return NAMES.matcher(heading + " " + detail).replaceAll("").replaceAll("\\s+", " ");
    }

    private static String firstWords(String line) {
        return line.replaceFirst("^(\\S+ \\S+).*", "$1");
    }
}
