package dev.pista.engine.workflow.migration;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes steps with the settings, guards and checks that an apply would give them, in plain SQL that needs no psql. */
final class ScriptWriter {
    /** What goose and dbmate take for their own marks, even inside a function's body. goose also drops a line's last CR. */
    private static final Pattern GOOSE_TRAP = Pattern.compile("(?m)^\\s*--.*\\+goose|\r");

    private static final Pattern DBMATE_TRAP = Pattern.compile("(?m)^--\\s*migrate:(up|down)");

    private final MigrationTool tool;
    private final Timeouts timeouts;
    private final Consumer<String> warnings;

    ScriptWriter(MigrationTool tool, Timeouts timeouts, Consumer<String> warnings) {
        this.tool = tool;
        this.timeouts = timeouts;
        this.warnings = warnings;
    }

    MigrationScript write(Plan plan, MigrationSteps part, PreSql preSql) {
        return new MigrationScript(
                part.transactional() ? transaction(plan, part, preSql) : alone(plan, part, preSql),
                part.transactional());
    }

    private List<MigrationScript.Entry> transaction(Plan plan, MigrationSteps part, PreSql preSql) {
        List<MigrationScript.Entry> entries = new ArrayList<>();
        Plan own = plan.withSteps(plan.steps().subList(part.start(), part.end()));
        if (own.hasGuards()) {
            entries.add(MigrationScript.Entry.of("SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"));
        }
        Stream.of(
                        Optional.of("SET check_function_bodies = off;"),
                        timeouts.setLockTimeout(),
                        timeouts.setStatementTimeout())
                .flatMap(Optional::stream)
                .forEach(setting -> entries.add(MigrationScript.Entry.of(setting.replaceFirst("SET", "SET LOCAL"))));
        preSql.before(own).forEach(sql -> entries.add(MigrationScript.Entry.of(shielded(PreSql.terminated(sql)))));
        List<String> path = null;
        for (int index = part.start(); index < part.end(); index++) {
            Step step = plan.steps().get(index);
            if (!plan.searchPathOf(step).equals(path)) {
                path = plan.searchPathOf(step);
                entries.add(MigrationScript.Entry.of("SET LOCAL search_path TO " + list(path) + ";"));
            }
            List<String> comments = comments(plan, index);
            for (String sql : step.check() == null ? step.guardedSql() : List.of(checked(step, step.check()))) {
                entries.add(new MigrationScript.Entry(comments, shielded(sql)));
                comments = List.of();
            }
            path = step.role().isExecute() ? null : path;
        }
        if (tool != MigrationTool.GOLANG_MIGRATE) {
            entries.add(new MigrationScript.Entry(
                    List.of(Quoting.comment(tool.label() + " may record the migration in this transaction.")),
                    "SET LOCAL search_path TO DEFAULT;"));
        }
        return entries;
    }

    private List<MigrationScript.Entry> alone(Plan plan, MigrationSteps part, PreSql preSql) {
        Step step = plan.steps().get(part.start());
        if (step.check() != null || isMisread(step.sql())) {
            throw new PistaException(part.label() + " cannot be exported: it must run outside a transaction, but "
                    + (step.check() != null
                            ? "only a DO block could evaluate its check"
                            : tool.label() + " would misread its text"));
        }
        MigrationScript.Entry statement = new MigrationScript.Entry(comments(plan, part.start()), step.sql());
        List<String> path = plan.searchPathOf(step);
        List<String> before = preSql.before(plan.withSteps(List.of(step)));
        if (tool.sendsWholeFiles()) {
            String reason =
                    tool.label() + " can run " + part.label() + " only as the single statement of its file, so ";
            if (!before.isEmpty()) {
                warnings.accept(reason + "the pre-SQL is left out of that file");
            }
            if (!path.equals(List.of("public")) && mayNeedSearchPath(step)) {
                warnings.accept(reason + "its connection must have the search_path " + list(path));
            }
            return List.of(statement);
        }
        // A concurrent build blocks no query while it waits, and one that times out leaves an invalid index.
        List<String> settings = Stream.of(
                        Optional.of("SET search_path TO " + list(path) + ";"),
                        step.role() != Step.Role.CONCURRENT_INDEX
                                ? timeouts.setLockTimeout()
                                : Optional.<String>empty(),
                        timeouts.setStatementTimeout())
                .flatMap(Optional::stream)
                .toList();
        List<MigrationScript.Entry> entries = new ArrayList<>();
        settings.forEach(setting -> entries.add(MigrationScript.Entry.of(setting)));
        before.forEach(sql -> entries.add(MigrationScript.Entry.of(shielded(PreSql.terminated(sql)))));
        step.guards().forEach(guard -> entries.add(MigrationScript.Entry.of(shielded(guard))));
        entries.add(statement);
        settings.forEach(setting -> entries.add(
                MigrationScript.Entry.of("RESET " + Tokens.of(setting).get(1).value() + ";")));
        return entries;
    }

    /** Sizes are left out, since the migration will run on other databases too. */
    private static List<String> comments(Plan plan, int index) {
        return PlanText.of(plan, PlanText.Detail.LOCKS).numberedComments(index);
    }

    private static String checked(Step step, String check) {
        String statements = step.guardedSql().stream()
                .map(sql -> "EXECUTE " + Quoting.dollarQuoted(sql) + ";")
                .collect(joining("\n"));
        return MigrationScript.block("IF (" + check + "\n) IS TRUE THEN\n" + statements + "\nEND IF;");
    }

    /** A text that the tool would cut or change goes to the server as a string on one line, with nothing in it to misread. */
    private String shielded(String sql) {
        if (!isMisread(sql)) {
            return sql;
        }
        String escaped = sql.replace("\\", "\\\\")
                .replace("'", "''")
                .replace("\r", "\\r")
                .replace("\n", "\\n");
        return MigrationScript.block("EXECUTE E'" + escaped + "';");
    }

    private boolean isMisread(String sql) {
        return switch (tool) {
            case GOOSE -> GOOSE_TRAP.matcher(sql).find();
            case DBMATE -> DBMATE_TRAP.matcher(sql).find();
            case FLYWAY -> confusesFlyway(sql);
            case GOLANG_MIGRATE -> false;
        };
    }

    /** Its parser knows no {@code \'} in a string, and counts {@code CASE} and {@code END} in a SQL-standard body. */
    private static boolean confusesFlyway(String sql) {
        return Tokens.of(sql).stream()
                .anyMatch(token -> token.is("atomic")
                        || (token.type() == Token.Type.STRING
                                && Character.toLowerCase(sql.charAt(token.start())) == 'e'
                                && sql.substring(token.start(), token.end() - 1).contains("\\'")));
    }

    /** An index of plain columns names nothing but its table, which is qualified. */
    private static boolean mayNeedSearchPath(Step step) {
        if (step.action() instanceof IndexAction.CreateIndex create) {
            return !create.index().shape().namesOnlyColumns();
        }
        return step.role() != Step.Role.CONCURRENT_INDEX;
    }

    private static String list(List<String> path) {
        return path.isEmpty() ? "''" : Quoting.quoteAll(path);
    }
}
