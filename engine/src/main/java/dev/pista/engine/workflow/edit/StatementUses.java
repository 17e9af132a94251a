package dev.pista.engine.workflow.edit;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.mapping.QueryText;
import dev.pista.engine.schema.mapping.RenamedColumns;
import dev.pista.engine.schema.mapping.RenamedObjects;
import dev.pista.engine.schema.mapping.RoutineUses;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.ColumnUse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where one statement names a declared object, its routine's body included, and the edits that give it another name. */
final class StatementUses {
    /** A stretch of the statement that a rename leaves for the user to look at. */
    record Doubt(int start, int end, String reason) {}

    private static final Set<String> DECLARING = Set.of("create", "alter", "comment", "grant", "revoke");
    private static final Set<String> BEFORE_ROUTINE = Set.of("function", "procedure", "routine");
    private static final Set<String> BEFORE_RELATION =
            Set.of("table", "view", "references", "on", "only", "exists", "into", "using", "of", "type", "aggregate");

    final List<TextEdit> edits = new ArrayList<>();
    final List<Doubt> doubts = new ArrayList<>();

    private final Schema schema;
    private final ObjectId old;
    private final String name;
    private final Chunk chunk;
    private final List<String> path;
    private final StatementTokens code;
    private final Set<Name> tables = new HashSet<>();

    /** The routine is the one that the statement declares, if any. */
    StatementUses(Schema schema, ObjectId old, String name, Chunk chunk, List<String> path, @Nullable Routine routine) {
        this.schema = schema;
        this.old = old;
        this.name = name;
        this.chunk = chunk;
        this.path = path;
        code = new StatementTokens(chunk.text(), path, this::isRelationOrType);
        if (old.kind() == Kind.COLUMN) {
            tables.add(old.parentName());
            schema.descendants(old.parentName()).forEach(child -> tables.add(child.name()));
        }
        BodyText body = routine == null ? null : BodyText.of(code, chunk.text()).orElse(null);
        if (!DECLARING.contains(code.word(0)) || RenameEdits.isExecuted(chunk)) {
            readScript();
        } else if (old.kind() == Kind.ROUTINE) {
            readCalls(body == null ? chunk.text().length() : body.start());
        } else if (old.kind() == Kind.COLUMN) {
            readColumn();
        } else {
            edits.addAll(new ObjectNameUses(code, old, name).edits(schema));
        }
        if (routine != null && body != null) {
            edits.removeIf(edit -> edit.start() >= body.start()
                    && edit.end() <= body.place(body.text().length()));
            readBody(routine, body);
        } else if (routine != null) {
            doubtStrings("The body is written with escapes.");
        }
    }

    private void readColumn() {
        ColumnNameUses uses = new ColumnNameUses(code, old, name, schema);
        if (code.is(0, "create") && (code.noun().equals("view") || code.noun().equals("policy"))) {
            readQuery(code.queries(), code.context(schema), 0);
        } else if (code.is(0, "create") && code.noun().equals("rule")) {
            Name table = code.relationAt(code.find("to") + 1);
            List<ColumnUse.Row> rows = Stream.of("new", "old")
                    .map(label -> new ColumnUse.Row(label, table.schema(), table.name(), false))
                    .toList();
            readRule(new QueryText.Context(path, null, schema::get, this::isRelationOrType, false, rows));
        } else {
            edits.addAll(uses.edits());
        }
        if (uses.isAboutItsTable()) {
            chunk.comments().forEach(comment -> edits.addAll(RenameEdits.inDirective(chunk, comment, uses)));
        }
    }

    /** Its condition, and then its commands. */
    private void readRule(QueryText.Context context) {
        int action = code.find("do");
        if (code.find("where") < action) {
            int from = code.get(code.find("where")).end();
            readQuery(chunk.text().substring(from, code.get(action).start()), context, from);
        }
        int first = code.is(action + 1, "also") || code.is(action + 1, "instead") ? action + 2 : action + 1;
        int last = code.is(code.size() - 1, ";") ? code.size() - 2 : code.size() - 1;
        boolean listed = code.is(first, "(") && code.is(last, ")");
        int from = listed ? code.get(first).end() : code.get(first).start();
        int to = listed ? code.get(last).start() : code.get(last).end();
        if (from > 0 && from < to) {
            readQuery(chunk.text().substring(from, to), context, from);
        }
    }

    /** What runs before the plan's renames must keep the old name, and a block's text is not followed. */
    private void readScript() {
        if (RenameEdits.isExecutedFirst(chunk)) {
            doubtNames(0, chunk.text().length(), "This statement runs before the rename.");
        } else if (code.is(0, "do") || DECLARING.contains(code.word(0))) {
            doubtNames(0, chunk.text().length(), "This statement is run as it is written.");
            doubtStrings("This statement is run as it is written.");
        } else {
            readQuery(chunk.text(), code.context(schema), 0);
        }
    }

    private void readQuery(String text, QueryText.Context context, int offset) {
        try {
            queryEdits(text, context, offset).forEach(edit -> edits.add(edit.shifted(offset)));
        } catch (QueryText.Unclear unclear) {
            doubtNames(offset, offset + text.length(), "It is not clear " + unclear.getMessage() + ".");
        }
    }

    private List<TextEdit> queryEdits(String text, QueryText.Context context, int offset) {
        if (old.kind() == Kind.COLUMN) {
            RenamedColumns columns = new RenamedColumns(text, context, old, name, tables::contains);
            List<TextEdit> found = columns.edits(false);
            if (code.noun().equals("view")) {
                columns.starsShowingIt()
                        .forEach(star -> doubts.add(new Doubt(
                                offset + star.start(), offset + star.end(), "The view's column is renamed too.")));
            }
            return found;
        }
        return old.isMember()
                ? List.of()
                : new RenamedObjects(text, context, old, new Name(old.schema(), name))
                        .edits(call -> isCalledWith(call.arguments().size()));
    }

    private void readBody(Routine routine, BodyText body) {
        if (old.isMember() && old.kind() != Kind.COLUMN) {
            return;
        }
        List<Name> triggered = schema.all(Trigger.class).stream()
                .filter(trigger -> trigger.function().equals(routine.name()))
                .map(Trigger::table)
                .distinct()
                .toList();
        QueryText.Context context = RoutineUses.context(routine, body.text(), path, triggered, schema);
        RoutineUses uses = new RoutineUses(body.text(), context, this::isRoutine);
        boolean readable = RoutineUses.isReadable(routine);
        boolean seesTable = old.kind() != Kind.COLUMN
                || tables.stream()
                        .anyMatch(table -> triggered.contains(table) || Usages.mayHold(body.text(), table.name()));
        if (seesTable) {
            doubt(
                    body,
                    uses.hiddenMentions(old.name(), !readable),
                    readable ? "This may be dynamic SQL." : "The body is not SQL.");
        }
        if (!readable) {
            return;
        }
        List<RoutineUses.Use> own = uses.all().stream().filter(this::means).toList();
        List<Token> tokens = own.stream().map(RoutineUses.Use::token).toList();
        if (old.kind() == Kind.COLUMN && seesTable) {
            doubt(body, uses.unknownFields(old.name()), "The type of this record is not known.");
        }
        if (own.stream().anyMatch(use -> !use.meant().stream().allMatch(this::isIt))) {
            doubt(body, tokens, "The function is also for another table that has this column.");
        } else if (!own.isEmpty()
                && old.kind() == Kind.ROUTINE
                && own.stream().anyMatch(use -> !isCalledWith(use.arguments()))) {
            doubt(body, tokens, "An overload takes as many arguments.");
        } else if (!own.isEmpty() && old.kind() == Kind.COLUMN && uses.hasVariable(name, routine)) {
            doubt(body, tokens, "The routine has a variable or parameter with the new name.");
        } else {
            try {
                List<TextEdit> found = queryEdits(body.text(), context, 0);
                found.forEach(edit -> edits.add(body.place(edit)));
                boolean followed = old.kind() != Kind.COLUMN;
                doubt(
                        body,
                        tokens.stream()
                                .filter(token ->
                                        followed && found.stream().noneMatch(edit -> edit.end() == token.end()))
                                .toList(),
                        "This name could not be followed.");
            } catch (QueryText.Unclear unclear) {
                doubt(body, tokens, "It is not clear " + unclear.getMessage() + ".");
            }
        }
    }

    private boolean means(RoutineUses.Use use) {
        return use.meant().stream().anyMatch(this::isIt)
                && (!(schema.get(old) instanceof Routine routine) || routine.accepts(use.arguments()));
    }

    private boolean isIt(ObjectId id) {
        return old.kind() == Kind.COLUMN
                ? id.kind() == Kind.COLUMN && id.name().equals(old.name()) && tables.contains(id.parentName())
                : id.kind() == old.kind() && id.qualifiedName().equals(old.qualifiedName());
    }

    /** Outside a body: calls, triggers, and the statements about the routine itself. */
    private void readCalls(int end) {
        StatementTokens routines = new StatementTokens(chunk.text(), path, this::isRoutine);
        for (int at = 0; at < code.size() && code.get(at).start() < end; at++) {
            String before = code.word(code.nameStart(at) - 1);
            boolean designated = BEFORE_ROUTINE.contains(before);
            boolean called = code.is(at + 1, "(") && !BEFORE_RELATION.contains(before);
            boolean attribute =
                    before.equals("=") && Set.of("aggregate", "operator").contains(code.noun());
            if (!code.isName(at, old.name())
                    || !(designated || called || attribute)
                    || !routines.resolve(at).equals(old.qualifiedName())) {
                continue;
            }
            int arguments = code.noun().equals("trigger") && designated ? 0 : argumentsAt(at + 1);
            boolean isOwnHead = code.is(0, "create") && code.nameStart(at) == code.subject();
            List<Routine> fitting = overloads().stream()
                    .filter(routine -> arguments < 0
                            || routine.accepts(arguments)
                            || overloads().size() == 1)
                    .toList();
            if (isOwnHead || fitting.stream().noneMatch(routine -> routine.id().equals(old))) {
                continue;
            }
            Token token = code.get(at);
            if (fitting.size() == 1) {
                edits.add(new TextEdit(token.start(), token.end(), quote(name)));
            } else {
                doubts.add(new Doubt(token.start(), token.end(), "An overload takes as many arguments."));
            }
        }
    }

    /** How many items the parenthesis there holds; -1 if there is none. */
    private int argumentsAt(int opener) {
        if (!code.is(opener, "(")) {
            return -1;
        }
        int commas = (int) IntStream.range(opener, code.size())
                .filter(at -> code.opener(at) == opener && code.is(at, ","))
                .count();
        return code.is(opener + 1, ")") ? 0 : commas + 1;
    }

    private boolean isCalledWith(int arguments) {
        return overloads().stream()
                .filter(routine -> routine.accepts(arguments))
                .map(Routine::id)
                .toList()
                .equals(List.of(old));
    }

    private List<Routine> overloads() {
        return schema.all(Routine.class).stream()
                .filter(routine -> routine.name().equals(old.qualifiedName()))
                .toList();
    }

    private boolean isRoutine(Name wanted) {
        return schema.all(Routine.class).stream()
                .anyMatch(routine -> routine.name().equals(wanted));
    }

    private boolean isRelationOrType(Name wanted) {
        // The edits ask whether the search path will find the new name too.
        return (!old.isMember() && old.kind() != Kind.ROUTINE && wanted.equals(new Name(old.schema(), name)))
                || Stream.of(Kind.TABLE, Kind.VIEW, Kind.TYPE, Kind.SEQUENCE, Kind.INDEX)
                        .anyMatch(kind -> schema.has(ObjectId.of(kind, wanted)));
    }

    private void doubt(BodyText body, List<Token> tokens, String reason) {
        tokens.forEach(token -> doubts.add(new Doubt(body.place(token.start()), body.place(token.end()), reason)));
    }

    private void doubtNames(int start, int end, String reason) {
        doubtTokens(
                token -> token.start() >= start
                        && token.end() <= end
                        && token.isName()
                        && token.value().equals(old.name()),
                reason);
    }

    private void doubtStrings(String reason) {
        doubtTokens(token -> token.type() == Token.Type.STRING && Usages.mayHold(token.value(), old.name()), reason);
    }

    private void doubtTokens(Predicate<Token> isMeant, String reason) {
        if (old.kind() != Kind.COLUMN
                || tables.stream().anyMatch(table -> Usages.mayHold(chunk.text(), table.name()))) {
            IntStream.range(0, code.size())
                    .mapToObj(code::get)
                    .filter(isMeant)
                    .forEach(token -> doubts.add(new Doubt(token.start(), token.end(), reason)));
        }
    }
}
