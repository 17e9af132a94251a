package dev.pista.engine.diff.spelling;

import dev.pista.engine.diff.spelling.Part.Cast;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be said of two texts without a server. */
final class TokenProof {

    private static final Set<String> MOMENTS = Set.of("now", "today", "tomorrow", "yesterday");

    /** A column of such a type with a modifier keeps even a null default, since a cast then stands around it. */
    private static final Set<String> LENGTH_CHECKED = Set.of(
            "character",
            "character varying",
            "numeric",
            "bit",
            "bit varying",
            "time without time zone",
            "time with time zone",
            "timestamp without time zone",
            "timestamp with time zone");

    private final VisibleObjects vocabulary;
    private final boolean trustsBareCalls;

    /** See {@link Canonical} for the flag. */
    TokenProof(VisibleObjects vocabulary, boolean trustsBareCalls) {
        this.vocabulary = vocabulary;
        this.trustsBareCalls = trustsBareCalls;
    }

    /** The commonest cases, which need neither tokens nor the schema. They hold only while nothing is renamed. */
    static boolean isObvious(Question question) {
        if (question instanceof Question.Value value && value.current() != null && value.declared() != null) {
            String current = value.current().sql();
            String declared = value.declared().sql();
            return current.startsWith(declared)
                    && !value.type().name().name().equals("interval")
                    && current.equals(
                            declared + "::" + value.type().withoutModifier().sql())
                    && isPlainString(declared);
        }
        return question instanceof Question.RowExpression row
                && row.current().sql().length() == row.declared().sql().length() + 2
                && row.current().sql().equals("(" + row.declared().sql() + ")");
    }

    private static boolean isPlainString(String sql) {
        return sql.startsWith("'") && sql.indexOf('\'', 1) == sql.length() - 1 && sql.indexOf('\\') < 0;
    }

    /** The answer if it is certain, and null if a server may know better. */
    @Nullable
    Answer answer(TextPair pair) {
        if (pair.question() instanceof Question.Value value) {
            return value(value, pair);
        }
        boolean same;
        if (pair.question() instanceof Question.PartitionBound) {
            same = BoundComparison.haveEqualConstants(pair);
        } else if (pair.question() instanceof Question.ViewQuery view) {
            same = sameText(pair) && sameColumnNames(view, pair) && !starChanges(pair);
        } else {
            same = sameText(pair) && !(pair.question() instanceof Question.RoutineBody && starChanges(pair));
        }
        return same ? Answer.SAME : null;
    }

    /** For texts that could not be read. */
    Answer unreadable(Question question) {
        boolean same = vocabulary.renames().isEmpty() && TextPair.hasEqualTokens(question);
        if (question instanceof Question.ViewQuery view) {
            return same && view.current().columnNames().equals(view.declared().columnNames())
                    ? Answer.SAME
                    : Answer.RESHAPED;
        }
        return same ? Answer.SAME : Answer.UNVERIFIED;
    }

    private @Nullable Answer value(Question.Value value, TextPair pair) {
        TypeRef type = value.type();
        if (value.current() == null || value.declared() == null) {
            boolean isNull = Stream.of(pair.current(), pair.declared()).allMatch(TokenProof::isNull);
            boolean stored = vocabulary.isDomain(type)
                    || (!type.modifier().isEmpty()
                            && LENGTH_CHECKED.contains(type.name().name()));
            return isNull && !stored ? Answer.SAME : Answer.DIFFERENT;
        }
        TypeRef base = vocabulary.baseType(type);
        Term current = Terms.assigned(term(pair.current(), pair), base);
        Term declared = Terms.assigned(term(pair.declared(), pair), base);
        return current.text().equals(declared.text()) || isFrozenMoment(pair) ? Answer.SAME : null;
    }

    private static boolean isNull(List<Part> text) {
        List<Part> value = Parts.unwrapped(text);
        if (Parts.at(value, value.size() - 1) instanceof Cast) {
            return isNull(value.subList(0, value.size() - 1));
        }
        return value.size() == 1 && value.get(0).is("null");
    }

    /** The server turns {@code DEFAULT 'now'} into the moment when it was set, so setting it again would never end. */
    private static boolean isFrozenMoment(TextPair pair) {
        return Parts.at(pair.declared(), 0) instanceof Text moment
                && MOMENTS.contains(moment.value().toLowerCase(Locale.ROOT))
                && pair.current().size() == 2
                && pair.current().get(0) instanceof Text
                && pair.current().get(1) instanceof Cast cast
                && (cast.type().isBuiltIn("date") || cast.type().name().name().endsWith(" time zone"))
                && (pair.declared().size() == 1
                        || Parts.from(pair.declared(), 1).equals(List.of(cast)));
    }

    private boolean sameText(TextPair pair) {
        return term(pair.current(), pair)
                .text()
                .equals(term(pair.declared(), pair).text());
    }

    private Term term(List<Part> text, TextPair pair) {
        List<Part> bare = Parts.unwrapped(text);
        return new Canonical(bare, ColumnScope.of(bare, pair.question(), vocabulary), trustsBareCalls).term(bare);
    }

    private boolean sameColumnNames(Question.ViewQuery view, TextPair pair) {
        if (view.current().columnNames().equals(view.declared().columnNames())) {
            return true;
        }
        Optional<List<String>> declared = names(pair.declared(), view.declared());
        List<String> known =
                view.current().columns().stream().map(Attribute::name).toList();
        return declared.isPresent()
                && declared.equals(known.isEmpty() ? names(pair.current(), view.current()) : Optional.of(known));
    }

    private Optional<List<String>> names(List<Part> query, View view) {
        return SelectList.of(query, view.columnNames(), vocabulary::futureColumns)
                .map(items -> items.stream().map(SelectList.Item::name).toList());
    }

    /** Whether the same {@code *} comes to mean other columns. A catalog's text has stars only for whole rows. */
    private boolean starChanges(TextPair pair) {
        return Parts.hasStar(pair.declared())
                && pair.relations().stream().anyMatch(name -> columnsChange(name, new HashSet<>()));
    }

    private boolean columnsChange(Name relation, Set<Name> seen) {
        if (vocabulary.futureRelation(relation) instanceof View view
                && vocabulary.currentRelation(relation) instanceof View old) {
            List<String> path = List.of(relation.schema(), "public");
            TextPair pair = seen.add(relation)
                    ? TextPair.read(new Question.ViewQuery(old, view, path), vocabulary)
                            .orElse(null)
                    : null;
            if (pair == null) {
                return false;
            }
            if (Parts.hasStar(pair.declared())
                    && pair.relations().stream().anyMatch(name -> columnsChange(name, seen))) {
                return true;
            }
            Optional<List<String>> names = names(pair.declared(), view);
            return names.isPresent() ? !names.equals(names(pair.current(), old)) : !sameText(pair);
        }
        List<String> before = vocabulary.currentRelation(relation) instanceof Table table
                ? table.columns().stream().map(Column::name).toList()
                : List.of();
        return !before.equals(
                vocabulary.futureColumns(relation).stream().map(Attribute::name).toList());
    }
}
