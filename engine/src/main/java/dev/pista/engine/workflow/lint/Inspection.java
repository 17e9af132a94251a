package dev.pista.engine.workflow.lint;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.ExecuteStatement;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.syntax.QualifiedName;
import dev.pista.engine.text.syntax.Syntax;
import dev.pista.engine.workflow.edit.DeclarationEdits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run of the built-in rules: what a check may look at, and where it reports. */
final class Inspection {
    final Declarations declared;
    final Schema schema;

    private final Ignores ignores;
    private final Map<String, String> texts = new HashMap<>();
    private final List<String> unread;
    private final List<Finding> findings = new ArrayList<>();
    private final Map<ObjectId, Optional<Syntax>> bodies = new HashMap<>();
    private @Nullable List<Column> columns;
    private @Nullable LintRule rule;

    Inspection(Declarations declared, List<SourceFile> files) {
        this.declared = declared;
        schema = declared.schema();
        ignores = new Ignores(declared);
        files.forEach(file -> texts.put(file.name(), file.text()));
        unread = Stream.concat(
                        declared.unread().stream().map(UnreadStatement::text),
                        declared.executes().stream().map(ExecuteStatement::sql))
                .map(text -> text.toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
    }

    /** Where a name may be found, in order. */
    static List<Name> places(QualifiedName name, List<String> searchPath) {
        return name.qualifier().isEmpty()
                ? searchPath.stream()
                        .map(schema -> new Name(schema, name.name()))
                        .toList()
                : List.of(Name.of(name));
    }

    void run(LintRule next) {
        rule = next;
        next.check(this);
    }

    List<Finding> findings() {
        return findings;
    }

    void report(ObjectId subject, String message) {
        report(subject, message, null);
    }

    void report(ObjectId subject, String message, @Nullable Fix fix) {
        LintRule broken = requireNonNull(rule);
        Position position = declared.position(subject);
        if (position != null && !ignores.silences(subject, broken.label())) {
            findings.add(new Finding(
                    broken.label(),
                    broken.reason(),
                    subject,
                    Finding.describe(subject, schema),
                    position,
                    message,
                    fix));
        }
    }

    /** Without the foreign ones, which another server defines. */
    List<Table> tables() {
        return schema.all(Table.class).stream()
                .filter(table -> table.foreign() == null)
                .toList();
    }

    /** Each once, in the table that declares it and not in those that inherit it. */
    List<Column> columns() {
        if (columns == null) {
            columns = tables().stream()
                    .flatMap(table -> table.columns().stream())
                    .filter(Column::local)
                    .toList();
        }
        return columns;
    }

    @Nullable
    Column column(Name table, String name) {
        return (Column) schema.get(ObjectId.member(Kind.COLUMN, table, name));
    }

    <T extends Constraint.Body> void forEachConstraint(Class<T> type, BiConsumer<Constraint, T> check) {
        for (Constraint constraint : schema.all(Constraint.class)) {
            if (type.isInstance(constraint.body())) {
                check.accept(constraint, type.cast(constraint.body()));
            }
        }
    }

    /** The table, the one that it is a partition of, and so on, as far as the files declare them. */
    List<Table> withAncestors(Table table) {
        List<Table> line = new ArrayList<>();
        Table next = table;
        while (next != null && !line.contains(next)) {
            line.add(next);
            next = next.partition() == null
                    ? null
                    : schema.table(next.partition().parent());
        }
        return line;
    }

    /** Whether it holds for the table itself, or else for every one of its partitions. */
    boolean holdsThroughout(Table table, Predicate<Table> test) {
        if (test.test(table)) {
            return true;
        }
        List<Table> leaves = table.isPartitioned()
                ? schema.descendants(table.name()).stream()
                        .filter(part -> !part.isPartitioned())
                        .toList()
                : List.of();
        return !leaves.isEmpty()
                && leaves.stream()
                        .allMatch(leaf -> leaf.foreign() != null
                                || withAncestors(leaf).stream().anyMatch(test));
    }

    /** Whether a {@code DO} block or an execute statement has both the object's name and these lower-case words. */
    boolean mayBeDoneByCode(Name object, String words) {
        if (unread.stream().noneMatch(text -> text.contains(words))) {
            return false;
        }
        Pattern name = Pattern.compile("(?<!\\w)" + Pattern.quote(object.name().toLowerCase(Locale.ROOT)) + "(?!\\w)");
        return unread.stream()
                .anyMatch(text -> text.contains(words) && name.matcher(text).find());
    }

    /** The text that declares an object; empty if there is none. */
    String textOf(ObjectId id) {
        Position at = declared.position(id);
        String text = at == null ? null : texts.get(at.file());
        return at == null || text == null ? "" : text.substring(at.offset(), at.offset() + at.length());
    }

    /** Whether the object comes from a {@code LIKE}, which is then its text. */
    boolean isCopied(ObjectId id) {
        return DeclarationEdits.isLikeClause(textOf(id));
    }

    /** Whether the table takes columns, and perhaps keys, from one that the files do not declare. */
    boolean isIncomplete(Table table) {
        if (table.parents().stream().anyMatch(parent -> schema.table(parent) == null)) {
            return true;
        }
        List<Token> tokens = Tokens.of(textOf(table.id()));
        for (int at = 1; at + 1 < tokens.size(); at++) {
            if (tokens.get(at).is("like")
                    && (tokens.get(at - 1).is("(") || tokens.get(at - 1).is(","))) {
                boolean qualified = at + 3 < tokens.size() && tokens.get(at + 2).is(".");
                List<Token> parts =
                        qualified ? List.of(tokens.get(at + 1), tokens.get(at + 3)) : List.of(tokens.get(at + 1));
                if (relation(new QualifiedName(parts), table.id()).isEmpty()) {
                    return true;
                }
            }
        }
        return false;
    }

    /** The tree of a body in SQL or PL/pgSQL, unless that is malformed. */
    Optional<Syntax> body(Routine routine) {
        return bodies.computeIfAbsent(
                routine.id(),
                id -> routine.syntax().filter(tree -> tree.problem().isEmpty()));
    }

    /** The declared table or view that a name in an object's text stands for. */
    Optional<SchemaObject> relation(QualifiedName name, ObjectId user) {
        return places(name, declared.searchPath(user)).stream()
                .map(place -> schema.get(schema.relationId(place)))
                .filter(found -> found instanceof Table || found instanceof View)
                .findFirst();
    }
}
