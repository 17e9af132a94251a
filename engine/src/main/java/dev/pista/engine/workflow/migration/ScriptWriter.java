package dev.pista.engine.workflow.migration;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.Step;
import dev.pista.engine.plan.action.IndexAction;
import dev.pista.engine.plan.print.PlanText;
import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.plan.print.Timeouts;
import dev.pista.engine.schema.IndexShape;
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

    Script write(Plan plan, Part part, PreSql preSql) {
        return new Script(
                part.transactional() ? transaction(plan, part, preSql) : alone(plan, part, preSql),
                part.transactional());
    }

    private List<Script.Entry> transaction(Plan plan, Part part, PreSql preSql) {
        List<Script.Entry> entries = new ArrayList<>();
        Plan own = plan.withSteps(plan.steps().subList(part.start(), part.end()));
        if (own.hasGuards()) {
            entries.add(Script.Entry.of("SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"));
        }
        Stream.of(
                        Optional.of("SET check_function_bodies = off;"),
                        timeouts.setLockTimeout(),
                        timeouts.setStatementTimeout())
                .flatMap(Optional::stream)
                .forEach(setting -> entries.add(Script.Entry.of(setting.replaceFirst("SET", "SET LOCAL"))));
        preSql.before(own).forEach(sql -> entries.add(Script.Entry.of(shielded(PreSql.terminated(sql)))));
        List<String> path = null;
        for (int index = part.start(); index < part.end(); index++) {
            Step step = plan.steps().get(index);
            if (!plan.searchPathOf(step).equals(path)) {
                path = plan.searchPathOf(step);
                entries.add(Script.Entry.of("SET LOCAL search_path TO " + list(path) + ";"));
            }
            List<String> comments = comments(plan, index);
            for (String sql : step.check() == null ? step.guardedSql() : List.of(checked(step, step.check()))) {
                entries.add(new Script.Entry(comments, shielded(sql)));
                comments = List.of();
            }
            path = step.role().isExecute() ? null : path;
        }
        if (tool != MigrationTool.GOLANG_MIGRATE) {
            entries.add(new Script.Entry(
                    List.of(Quoting.comment(tool.label() + " may record the migration in this transaction.")),
                    "SET LOCAL search_path TO DEFAULT;"));
        }
        return entries;
    }

    private List<Script.Entry> alone(Plan plan, Part part, PreSql preSql) {
        Step step = plan.steps().get(part.start());
        if (step.check() != null || isMisread(step.sql())) {
            throw new PistaException(part.label() + " cannot be exported: it must run outside a transaction, but "
                    + (step.check() != null
                            ? "only a DO block could evaluate its check"
                            : tool.label() + " would misread its text"));
        }
        Script.Entry statement = new Script.Entry(comments(plan, part.start()), step.sql());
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
        List<Script.Entry> entries = new ArrayList<>();
        settings.forEach(setting -> entries.add(Script.Entry.of(setting)));
        before.forEach(sql -> entries.add(Script.Entry.of(shielded(PreSql.terminated(sql)))));
        step.guards().forEach(guard -> entries.add(Script.Entry.of(shielded(guard))));
        entries.add(statement);
        settings.forEach(setting ->
                entries.add(Script.Entry.of("RESET " + Tokens.of(setting).get(1).value() + ";")));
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
        return Script.block("IF (" + check + "\n) IS TRUE THEN\n" + statements + "\nEND IF;");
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
        return Script.block("EXECUTE E'" + escaped + "';");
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
            IndexShape shape = create.index().shape();
            return shape.predicate() != null
                    || shape.keys().stream()
                            .anyMatch(key -> key.expression().asColumn().isEmpty()
                                    || key.operatorClass().explicit()
                                    || key.collation().explicit());
        }
        return step.role() != Step.Role.CONCURRENT_INDEX;
    }

    private static String list(List<String> path) {
        return path.isEmpty() ? "''" : Quoting.quoteAll(path);
    }
}
