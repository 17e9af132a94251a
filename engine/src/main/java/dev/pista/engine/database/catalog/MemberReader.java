package dev.pista.engine.database.catalog;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Firing;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.Statistics;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** Reads triggers, rules, policies and statistics. */
final class MemberReader {
    private static final String TRIGGERS = """
            SELECT t.oid, t.tgrelid AS relation, t.tgname, t.tgtype, t.tgattr, t.tgoldtable, t.tgnewtable, t.tgenabled,
                   t.tgfoid::regproc AS function, t.tgconstraint <> 0 AS is_constraint, t.tgdeferrable, t.tginitdeferred,
                   t.tgconstrrelid::regclass AS source, t.tgqual IS NOT NULL AS conditional, pg_get_triggerdef(t.oid) AS definition
            FROM pg_trigger t JOIN pg_class c ON c.oid = t.tgrelid
            WHERE c.relnamespace = :schemas AND NOT t.tgisinternal AND t.tgparentid = 0
              AND NOT starts_with(t.tgname, '%s') ORDER BY t.tgname""".formatted(UnfinishedRewrite.TRIGGER_PREFIX);

    private static final String RULES = """
            SELECT r.oid, r.ev_class AS relation, r.rulename, r.ev_type, r.ev_enabled, r.is_instead, pg_get_ruledef(r.oid) AS definition
            FROM pg_rewrite r JOIN pg_class c ON c.oid = r.ev_class
            WHERE c.relnamespace = :schemas AND r.ev_type <> '1' ORDER BY r.rulename""";

    private static final String POLICIES = """
            SELECT p.oid, p.polrelid AS relation, p.polname, p.polpermissive, p.polcmd, %s AS qual, %s AS with_check,
                   ARRAY(SELECT CASE WHEN role = 0 THEN 'public' ELSE pg_get_userbyid(role)::text END FROM unnest(p.polroles) role) AS roles
            FROM pg_policy p JOIN pg_class c ON c.oid = p.polrelid WHERE c.relnamespace = :schemas ORDER BY p.polname""".formatted(
                    Query.expression("p.polqual", "p.polrelid"), Query.expression("p.polwithcheck", "p.polrelid"));

    private static final String STATISTICS = """
            SELECT oid, stxrelid AS relation, stxnamespace AS schema, stxname AS name, stxkeys, stxkind::text[] AS kinds,
                   stxstattarget, %s AS expressions
            FROM pg_statistic_ext WHERE stxnamespace = :schemas ORDER BY stxname""".formatted(Query.expression("stxexprs", "stxrelid"));

    // The bits of tgtype.
    private static final int FOR_EACH_ROW = 1;
    private static final int BEFORE = 2;
    private static final int FIRST_EVENT = 4;
    private static final int INSTEAD = 64;
    private static final List<String> EVENTS = List.of("INSERT", "DELETE", "UPDATE", "TRUNCATE");

    private static final Map<String, String> STATISTICS_KINDS =
            Map.of("d", "ndistinct", "f", "dependencies", "m", "mcv");

    private final CatalogContents reading;

    MemberReader(CatalogContents reading) {
        this.reading = reading;
    }

    List<Query> queries() {
        return List.of(
                reading.memberQuery(STATISTICS, this::statistics),
                reading.memberQuery(TRIGGERS, this::trigger),
                reading.memberQuery(RULES, this::rule),
                reading.memberQuery(POLICIES, this::policy));
    }

    static Firing firing(char code) {
        return switch (code) {
            case 'D' -> Firing.DISABLED;
            case 'R' -> Firing.REPLICA;
            case 'A' -> Firing.ALWAYS;
            default -> Firing.ENABLED;
        };
    }

    private void trigger(CatalogRelation table, Row row) throws SQLException {
        int type = row.integer("tgtype");
        String definition = row.text("definition");
        List<Token> tokens = Tokens.of(definition);
        Trigger trigger = new Trigger(
                table.name(),
                row.text("tgname"),
                timing(type),
                IntStream.range(0, EVENTS.size())
                        .filter(i -> (type & (FIRST_EVENT << i)) != 0)
                        .mapToObj(EVENTS::get)
                        .toList(),
                table.columnNames(row.numbers("tgattr")),
                (type & FOR_EACH_ROW) != 0,
                row.optionalText("tgoldtable"),
                row.optionalText("tgnewtable"),
                row.flag("conditional") ? Printed.text(definition, Tokens.enclosed(tokens, 0)) : null,
                row.name("function"),
                arguments(tokens),
                row.flag("is_constraint")
                        ? new Trigger.AsConstraint(
                                ConstraintReader.deferral(row.flag("tgdeferrable"), row.flag("tginitdeferred")),
                                row.optionalName("source"))
                        : null,
                firing(row.code("tgenabled")));
        reading.addMember(table, SystemCatalog.PG_TRIGGER.row(row.number("oid")), trigger);
    }

    private static String timing(int type) {
        if ((type & INSTEAD) != 0) {
            return "INSTEAD OF";
        }
        return (type & BEFORE) != 0 ? "BEFORE" : "AFTER";
    }

    /** The strings in the last parentheses. */
    private static List<String> arguments(List<Token> definition) {
        int open = definition.size() - 1;
        while (!definition.get(open).is("(")) {
            open--;
        }
        return Tokens.split(Tokens.enclosed(definition, open), ",").stream()
                .map(argument -> argument.get(0).value())
                .toList();
    }

    /** Reads {@code ... [WHERE condition] DO [INSTEAD] {NOTHING | action | (action; ...)};}. */
    private void rule(CatalogRelation table, Row row) throws SQLException {
        String definition = row.text("definition");
        List<Token> tokens = Tokens.of(definition);
        int where = Tokens.find(tokens, "where", 0);
        int action = Tokens.find(tokens, "do", 0);
        boolean instead = row.flag("is_instead");
        List<Token> actions = tokens.subList(action + (instead ? 2 : 1), tokens.size() - 1);
        if (actions.get(0).is("nothing")) {
            actions = List.of();
        } else if (Tokens.isEnclosed(actions, 0)) {
            actions = Tokens.enclosed(actions, 0);
        }
        String event = switch (row.code("ev_type")) {
            case '2' -> "UPDATE";
            case '3' -> "INSERT";
            default -> "DELETE";
        };
        Rule rule = new Rule(
                table.name(),
                row.text("rulename"),
                event,
                where < action ? Printed.text(definition, tokens.subList(where + 1, action)) : null,
                instead,
                Tokens.split(actions, ";").stream()
                        .map(command -> Printed.text(definition, command))
                        .toList(),
                firing(row.code("ev_enabled")));
        reading.addMember(table, SystemCatalog.PG_REWRITE.row(row.number("oid")), rule);
    }

    private void policy(CatalogRelation table, Row row) throws SQLException {
        String command = switch (row.code("polcmd")) {
            case 'r' -> "SELECT";
            case 'a' -> "INSERT";
            case 'w' -> "UPDATE";
            case 'd' -> "DELETE";
            default -> "ALL";
        };
        Policy policy = new Policy(
                table.name(),
                row.text("polname"),
                row.flag("polpermissive"),
                command,
                row.texts("roles").stream().distinct().sorted().toList(),
                row.optionalExpression("qual"),
                row.optionalExpression("with_check"));
        reading.addMember(table, SystemCatalog.PG_POLICY.row(row.number("oid")), policy);
    }

    private void statistics(CatalogRelation table, Row row) throws SQLException {
        List<String> kinds = row.texts("kinds").stream()
                .map(STATISTICS_KINDS::get)
                .filter(Objects::nonNull)
                .sorted()
                .toList();
        List<Expression> keys = new ArrayList<>();
        table.columnNames(row.numbers("stxkeys")).stream()
                .sorted()
                .map(Expression::column)
                .forEach(keys::add);
        keys.addAll(Printed.expressions(row.optionalExpression("expressions")));
        Statistics statistics = new Statistics(
                reading.name(row),
                table.name(),
                kinds.size() == STATISTICS_KINDS.size() ? List.of() : kinds,
                keys,
                row.statisticsTarget("stxstattarget"));
        reading.addMember(table, SystemCatalog.PG_STATISTIC_EXT.row(row.number("oid")), statistics);
    }
}
