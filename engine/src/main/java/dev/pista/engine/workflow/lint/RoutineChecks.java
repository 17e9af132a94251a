package dev.pista.engine.workflow.lint;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.Reference;
import dev.pista.engine.text.syntax.Syntax;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what PostgreSQL accepts in a body and then gets wrong, or refuses, when it runs. */
final class RoutineChecks {
    private static final Set<String> CHANGING = Set.of("random", "gen_random_uuid", "nextval", "current_setting");
    private static final Set<String> WRITING = Set.of("insert", "update", "delete", "merge");
    private static final Set<String> BRANCHING = Set.of("if", "case", "exception");
    private static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "ctid", "xmin", "xmax", "cmin", "cmax");

    private RoutineChecks() {}

    static void falseImmutable(Inspection in) {
        for (Routine routine : in.schema.all(Routine.class)) {
            if (routine.traits().volatility() == Routine.Volatility.IMMUTABLE) {
                in.body(routine)
                        .flatMap(body -> changingInput(in, routine, body))
                        .ifPresent(input -> in.report(routine.id(), "it is IMMUTABLE, but " + input));
            }
        }
    }

    static void nonVolatileWrites(Inspection in) {
        for (Routine routine : in.schema.all(Routine.class)) {
            if (routine.traits().volatility() != Routine.Volatility.VOLATILE) {
                in.body(routine).stream()
                        .flatMap(body -> body.root().all(Node.Statement.class).stream())
                        .map(Node.Statement::command)
                        .filter(WRITING::contains)
                        .findFirst()
                        .ifPresent(command -> in.report(
                                routine.id(),
                                "it is " + routine.traits().volatility() + ", so its "
                                        + command.toUpperCase(Locale.ROOT) + " fails"));
            }
        }
    }

    static void missingReturn(Inspection in) {
        for (Routine routine : in.schema.all(Routine.class)) {
            TypeRef returns = routine.returns();
            boolean needsReturn = returns != null
                    && !routine.returnsSet()
                    && !returns.isBuiltIn("void")
                    && !returns.isBuiltIn("event_trigger")
                    && routine.parameters().stream().noneMatch(Parameter::isOutput);
            List<Token> body = needsReturn ? plpgsql(routine) : List.of();
            if (!body.isEmpty() && body.stream().noneMatch(token -> token.is("return")) && !raisesError(body)) {
                in.report(routine.id(), "its body has no RETURN, so every call fails");
            }
        }
    }

    static void deleteTriggerReturnsNew(Inspection in) {
        for (Trigger trigger : in.schema.all(Trigger.class)) {
            if (trigger.forEachRow()
                    && trigger.timing().equals("BEFORE")
                    && trigger.events().contains("DELETE")) {
                List<Token> body = bodyOf(in, trigger);
                List<Integer> returns = indexesOf(body, "return");
                boolean alwaysNew = returns.stream().allMatch(at -> is(body, at + 1, "new") && is(body, at + 2, ";"));
                boolean assigned = indexesOf(body, "new").stream()
                        .anyMatch(at -> is(body, at + 1, ":=") || is(body, at + 1, "=") || is(body, at - 1, "into"));
                // A function that raises an error may be there to forbid the DELETE.
                if (!returns.isEmpty() && alwaysNew && !assigned && !raisesError(body)) {
                    in.report(
                            trigger.id(),
                            trigger.function()
                                    + "() returns NEW, which is NULL for a DELETE, so the row is not deleted");
                }
            }
        }
    }

    /** A function that several tables share may branch on the table, so there a column of any of them will do. */
    static void triggerUsesUnknownColumn(Inspection in) {
        Map<Name, List<Trigger>> byFunction = new LinkedHashMap<>();
        in.schema.all(Trigger.class).stream()
                .filter(Trigger::forEachRow)
                .forEach(trigger -> byFunction
                        .computeIfAbsent(trigger.function(), name -> new ArrayList<>())
                        .add(trigger));
        byFunction.forEach((function, triggers) -> {
            List<Token> body = bodyOf(in, triggers.get(0));
            boolean branches =
                    body.stream().anyMatch(token -> BRANCHING.stream().anyMatch(token::is));
            for (String field : rowFields(body)) {
                List<Trigger> lacking = triggers.stream()
                        .filter(trigger -> lacks(in, trigger.table(), field))
                        .toList();
                if (!branches || (lacking.size() == triggers.size() && !branchesOnTable(body))) {
                    lacking.forEach(trigger -> in.report(
                            trigger.id(),
                            function + "() uses the column " + quote(field) + ", which the table does not have"));
                }
            }
        });
    }

    private static boolean branchesOnTable(List<Token> body) {
        return body.stream()
                .anyMatch(token -> token.is("tg_table_name")
                        || token.is("tg_relname")
                        || token.is("tg_relid")
                        || token.is("tg_argv"));
    }

    /** What follows {@code NEW.} and {@code OLD.}, unless the body gives those names to something else. */
    private static Set<String> rowFields(List<Token> body) {
        Set<String> fields = new LinkedHashSet<>();
        for (String row : List.of("new", "old")) {
            List<Integer> uses = indexesOf(body, row);
            boolean aliased = uses.stream()
                    .anyMatch(at -> !is(body, at + 1, ".")
                            && at > 0
                            && (is(body, at - 1, ")")
                                    || is(body, at + 1, "as")
                                    || is(body, at + 1, "record")
                                    || is(body, at - 1, "as")
                                    || is(body, at - 2, "from")
                                    || is(body, at - 2, "join")));
            uses.stream()
                    .filter(at -> !aliased && is(body, at + 1, ".") && !is(body, at - 1, ".") && at + 2 < body.size())
                    .map(at -> body.get(at + 2))
                    .filter(Token::isName)
                    .forEach(field -> fields.add(field.value()));
        }
        fields.removeAll(SYSTEM_COLUMNS);
        return fields;
    }

    private static boolean lacks(Inspection in, Name name, String column) {
        Table table = in.schema.table(name);
        return table != null
                && table.column(column).isEmpty()
                && !in.isIncomplete(table)
                && !in.mayBeDoneByCode(name, column.toLowerCase(Locale.ROOT));
    }

    private static Optional<String> changingInput(Inspection in, Routine routine, Syntax body) {
        for (Node node : body.root().all(Node.class)) {
            if (ExpressionChecks.isClock(node)
                    || (node instanceof Node.Call call
                            && CHANGING.contains(call.name().name()))) {
                return Optional.of("it calls "
                        + (node instanceof Node.Call call ? call.name().name() + "()" : body.text(node)));
            }
        }
        return body.references(Reference.Role.RELATION).stream()
                .filter(reference -> reference.node().tokens().stream().noneMatch(token -> token.is("rowtype")))
                .flatMap(reference -> in.relation(reference.name(), routine.id()).stream())
                .findFirst()
                .map(relation -> "it reads " + relation.id().label());
    }

    /** Whether some {@code RAISE} has the level of an error. */
    private static boolean raisesError(List<Token> body) {
        return indexesOf(body, "raise").stream()
                .anyMatch(at -> Stream.of("debug", "log", "info", "notice", "warning")
                        .noneMatch(level -> is(body, at + 1, level)));
    }

    private static List<Token> bodyOf(Inspection in, Trigger trigger) {
        return in.schema.get(ObjectId.routine(trigger.function(), List.of())) instanceof Routine routine
                ? plpgsql(routine)
                : List.of();
    }

    /** Empty for any other language. */
    private static List<Token> plpgsql(Routine routine) {
        return routine.language().equals("plpgsql") && routine.body() instanceof Routine.Source source
                ? Tokens.of(source.text())
                : List.of();
    }

    private static List<Integer> indexesOf(List<Token> tokens, String word) {
        return IntStream.range(0, tokens.size())
                .filter(at -> tokens.get(at).is(word))
                .boxed()
                .toList();
    }

    private static boolean is(List<Token> tokens, int at, String wordOrSymbol) {
        return at >= 0 && at < tokens.size() && tokens.get(at).is(wordOrSymbol);
    }
}
