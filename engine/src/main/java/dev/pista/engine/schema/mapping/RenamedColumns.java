package dev.pista.engine.schema.mapping;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.syntax.ColumnUse;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.QualifiedName;
import dev.pista.engine.text.syntax.ResultNames;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a text the new name of a column or attribute. The columns of its result keep their names. */
public final class RenamedColumns extends QueryText {
    private final ObjectId old;
    private final String to;
    private final Predicate<Name> isRenamed;

    /** The predicate tells the relations whose column is renamed: that of the old id, and those that inherit it. */
    public RenamedColumns(String sql, Context context, ObjectId old, String to, Predicate<Name> isRenamed) {
        super(sql, context);
        this.old = old;
        this.to = to;
        this.isRenamed = isRenamed;
    }

    /** Unless stars are written out, those of the result show the new name, and any other one is {@link Unclear}. */
    public List<TextEdit> edits(boolean expandsStars) {
        boolean implicit = all(Node.Join.class).stream().anyMatch(Node.Join::natural)
                || all(Node.Statement.class).stream()
                        .anyMatch(statement -> statement.command().equals("table"));
        if (implicit && relations().anyMatch(isRenamed)) {
            throw new Unclear("which columns it reads");
        }
        for (Node.Column column : all(Node.Column.class)) {
            use(column)
                    .ifPresent(use -> use.fields().stream()
                            .filter(field -> isIt(field, column.name()))
                            .findFirst()
                            .ifPresent(field -> {
                                if (column.isStar()) {
                                    expand(column, use, expandsStars);
                                } else {
                                    rename(column, field);
                                }
                            }));
        }
        for (Node.Operation field : all(Node.Operation.class)) {
            Token last = field.tokens().get(field.tokens().size() - 1);
            if (field.is(".")
                    && last.value().equals(old.name())
                    && find(Kind.TYPE, old.parentName()) != null
                    && typeOf(field.children().get(0))
                            .map(old.parentName()::equals)
                            .orElse(true)) {
                replace(last, last, name(to));
            }
        }
        return keepingResults(old.name());
    }

    /** The stars that give the column to the result under whatever name it has. */
    public List<Token> starsShowingIt() {
        return all(Node.Column.class).stream()
                .filter(star -> star.isStar()
                        && parent(star) instanceof Node.Item
                        && !parent(parent(parent(parent(parent(star))))).is("exists"))
                .filter(star -> use(star).stream()
                        .flatMap(use -> use.fields().stream())
                        .anyMatch(field -> isIt(field, star.name())))
                .map(star -> star.name().last())
                .toList();
    }

    /** The schema may have the new name already. */
    @Override
    @Nullable
    List<String> columns(String schema, String relation) {
        List<String> columns = super.columns(schema, relation);
        if (!isRenamed.test(relation(new Name(schema, relation)))
                || (columns != null && columns.contains(old.name()))) {
            return columns;
        }
        return columns == null || !columns.contains(to)
                ? List.of(old.name(), "*")
                : columns.stream()
                        .map(column -> column.equals(to) ? old.name() : column)
                        .toList();
    }

    private boolean isIt(ColumnUse.Field field, QualifiedName written) {
        List<Token> parts = written.parts();
        return field.stored()
                && field.name().equals(old.name())
                && field.origins().stream()
                        .map(this::relation)
                        .filter(table -> parts.size() < 3
                                || table.schema()
                                        .equals(parts.get(parts.size() - 3).value()))
                        .anyMatch(isRenamed);
    }

    private void rename(Node.Column column, ColumnUse.Field field) {
        if (parent(column) instanceof Node.Join join && join.using()) {
            throw new Unclear("how to write its USING");
        }
        // As a sort key, the bare name would mean the result column that has it.
        boolean hidden = column.tokens().size() == 1
                && parent(column) instanceof Node.Query query
                && query.all(Node.Item.class).stream()
                        .anyMatch(item -> ResultNames.of(item).equals(Optional.of(to)));
        replace(column.name().last(), column.name().last(), (hidden ? name(field.label()) + "." : "") + name(to));
    }

    /** Whether another query takes the result's columns by their names. */
    private boolean isReadByAnother(Node query) {
        return Stream.concat(all(Node.Derived.class).stream(), all(Node.CommonTable.class).stream())
                .anyMatch(outer -> outer.start() <= query.start() && query.end() <= outer.end());
    }

    private void expand(Node.Column star, ColumnUse use, boolean allowed) {
        Node query = parent(parent(parent(parent(star))));
        if (!(parent(star) instanceof Node.Item)
                || parent(query).is("exists")
                || (!allowed && !isReadByAnother(query))) {
            return;
        } else if (!allowed
                || use.fields().stream()
                        .anyMatch(
                                field -> field.label().isEmpty() || field.name().equals("*"))) {
            throw new Unclear("which columns its * stands for");
        }
        replace(
                star.tokens().get(0),
                star.name().last(),
                use.fields().stream()
                        .map(field -> name(field.label()) + "." + (isIt(field, star.name()) ? name(to) + " AS " : "")
                                + name(field.name()))
                        .collect(joining(", ")));
    }
}
