package dev.pista.engine.diff.spelling;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The two texts of a question, both under the declared names.
 *
 * @param subject the relation whose columns they may use without a {@code FROM}
 */
record TextPair(
        Question question,
        List<Part> current,
        List<Part> declared,
        @Nullable Name subject) {
    private static final Expression NULL = new Expression("NULL");

    private record Written(
            Expression current,
            Expression declared,
            @Nullable Name subject) {}

    /** Empty if a text is malformed, or cannot be followed through the renames. */
    static Optional<TextPair> read(Question question, VisibleObjects vocabulary) {
        Written written = written(question);
        Optional<List<Part>> current = PartReader.read(
                        written.current(), new Names(vocabulary, question.searchPath(), false))
                .flatMap(parts -> PendingRenames.apply(parts, written.subject(), vocabulary));
        Optional<List<Part>> declared = PartReader.read(
                        written.declared(), new Names(vocabulary, question.searchPath(), true))
                .map(Namesakes::numbered);
        if (current.isEmpty() || declared.isEmpty()) {
            return Optional.empty();
        }
        List<Part> typed = PendingRenames.typeEnumConstants(declared.get(), current.get(), vocabulary.renames());
        return Optional.of(new TextPair(question, current.get(), typed, written.subject()));
    }

    /** Whether the texts are the same tokens, which settles it only while nothing is renamed. */
    static boolean hasEqualTokens(Question question) {
        Written written = written(question);
        return tokens(written.current()).equals(tokens(written.declared()));
    }

    /** The parts of both texts. */
    List<Part> both() {
        return List.of(Part.Group.round(current), Part.Group.round(declared));
    }

    /** The relations of the schema that either text uses. */
    Set<Name> relations() {
        Set<Name> relations = new LinkedHashSet<>();
        if (subject != null) {
            relations.add(subject);
        }
        Parts.all(both(), Part.Relation.class).stream()
                .filter(Part.Relation::known)
                .forEach(relation -> relations.add(relation.name()));
        return relations;
    }

    private static List<Token> tokens(Expression text) {
        return Tokens.of(text.sql()).stream()
                .map(token -> new Token(token.type(), token.value(), 0, 0))
                .toList();
    }

    private static Written written(Question question) {
        if (question instanceof Question.Value value) {
            return new Written(
                    Objects.requireNonNullElse(value.current(), NULL),
                    Objects.requireNonNullElse(value.declared(), NULL),
                    null);
        } else if (question instanceof Question.RowExpression row) {
            return new Written(row.current(), row.declared(), row.relation());
        } else if (question instanceof Question.DomainCheck check) {
            return new Written(check.current(), check.declared(), null);
        } else if (question instanceof Question.Condition condition) {
            return new Written(condition.current(), condition.declared(), condition.relation());
        } else if (question instanceof Question.RuleAction action) {
            return new Written(action.current(), action.declared(), action.relation());
        } else if (question instanceof Question.PartitionBound bound) {
            return new Written(bound.current(), bound.declared(), null);
        } else if (question instanceof Question.ViewQuery view) {
            return new Written(view.current().query(), view.declared().query(), null);
        }
        Question.RoutineBody body = (Question.RoutineBody) question;
        return new Written(
                ((Routine.Standard) body.current().body()).text(),
                ((Routine.Standard) body.declared().body()).text(),
                null);
    }
}
