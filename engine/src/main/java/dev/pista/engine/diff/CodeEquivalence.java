package dev.pista.engine.diff;

import dev.pista.engine.diff.Difference.Change;
import dev.pista.engine.diff.spelling.Answer;
import dev.pista.engine.diff.spelling.Question;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Parameter;
import dev.pista.engine.schema.Policy;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.TableMember;
import dev.pista.engine.schema.Trigger;
import dev.pista.engine.schema.View;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Compares the objects that are mostly code: views, routines, triggers, rules, policies and publications. */
public final class CodeEquivalence {
    private final Texts texts;

    CodeEquivalence(Texts texts) {
        this.texts = texts;
    }

    public Answer query(View before, View after) {
        return texts.answer(after.id(), path -> new Question.ViewQuery(before, after, path));
    }

    /** Whether all but its firing state is the same. */
    public boolean sameDefinition(Trigger before, Trigger after) {
        return before.timing().equals(after.timing())
                && before.events().equals(after.events())
                && before.columns().equals(after.columns())
                && before.forEachRow() == after.forEachRow()
                && Objects.equals(before.oldTable(), after.oldTable())
                && Objects.equals(before.newTable(), after.newTable())
                && before.function().equals(after.function())
                && before.arguments().equals(after.arguments())
                && Objects.equals(before.constraint(), after.constraint())
                && sameCondition(after, before.condition(), after.condition());
    }

    /** Whether all but its firing state is the same. */
    public boolean sameDefinition(Rule before, Rule after) {
        return before.event().equals(after.event())
                && before.instead() == after.instead()
                && sameCondition(after, before.condition(), after.condition())
                && before.actions().size() == after.actions().size()
                && IntStream.range(0, after.actions().size())
                        .allMatch(i -> texts.same(
                                after.id(),
                                before.actions().get(i),
                                after.actions().get(i),
                                (from, to, path) -> new Question.RuleAction(from, to, after.table(), path)));
    }

    /** Compares a clause of a policy, or a row filter. */
    public boolean sameFilter(ObjectId id, Name table, @Nullable Expression before, @Nullable Expression after) {
        return texts.same(
                id, before, after, (from, to, path) -> new Question.RowExpression(from, to, table, null, path));
    }

    public boolean samePublished(ObjectId id, Publication.Published before, Publication.Published after) {
        return before.table().equals(after.table())
                && before.columns().equals(after.columns())
                && sameFilter(id, after.table(), before.filter(), after.filter());
    }

    /** Whether each call that works now is sure to give the same result afterwards. */
    public boolean sameResults(Routine before, Routine after) {
        List<Parameter> old =
                before.parameters().stream().filter(Parameter::isInput).toList();
        List<Parameter> wanted =
                after.parameters().stream().filter(Parameter::isInput).toList();
        return (sameBody(before, after) || words(before).equals(words(after)))
                && Objects.equals(before.returns(), after.returns())
                && before.language().equals(after.language())
                && before.traits().strict() == after.traits().strict()
                && before.settings().equals(after.settings())
                && IntStream.range(0, old.size())
                        .allMatch(i -> (old.get(i).name().isEmpty()
                                        || old.get(i)
                                                .name()
                                                .equals(wanted.get(i).name()))
                                && (old.get(i).defaultValue() == null
                                        || sameDefault(after, old.get(i), wanted.get(i))));
    }

    /** Stands for one change of a routine, and for no other that starts or ends with the same definition. */
    public static String fingerprint(Routine before, Routine after) {
        CRC32 sum = new CRC32();
        for (Routine routine : List.of(before, after)) {
            Stream<String> parameters =
                    routine.parameters().stream().map(parameter -> parameter.name() + " " + parameter.defaultValue());
            Stream<String> settings = routine.settings().stream().map(setting -> setting.name() + setting.values());
            Stream<String> traits = Stream.of(
                    routine.language(),
                    routine.returns() + " " + routine.traits().strict());
            Stream.of(words(routine).stream(), parameters, settings, traits)
                    .flatMap(Function.identity())
                    .forEach(part -> sum.update((part + "\0").getBytes(StandardCharsets.UTF_8)));
        }
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }

    /** The body without its layout and comments, in the languages where those mean nothing. */
    private static List<String> words(Routine routine) {
        return routine.syntax()
                .map(syntax -> syntax.root().tokens().stream()
                        .map(token -> token.type() + token.value())
                        .toList())
                .orElseGet(() -> routine.body() instanceof Routine.Source source
                        ? List.of(source.text(), String.valueOf(source.library()))
                        : List.of());
    }

    private boolean sameDefault(Routine routine, Parameter old, Parameter wanted) {
        return texts.same(
                routine.id(),
                old.defaultValue(),
                wanted.defaultValue(),
                (from, to, path) -> new Question.Value(from, to, wanted.type(), path));
    }

    Optional<Change> change(Trigger before, Trigger after) {
        if (sameDefinition(before, after)) {
            return Equivalence.inPlaceUnless(before.firing() == after.firing());
        }
        return Optional.of(
                before.constraint() == null && after.constraint() == null && before.forEachRow() == after.forEachRow()
                        ? Change.ALTER
                        : Change.RECREATE);
    }

    Optional<Change> change(Policy before, Policy after) {
        if (before.permissive() != after.permissive()
                || !before.command().equals(after.command())
                || (before.using() != null && after.using() == null)
                || (before.withCheck() != null && after.withCheck() == null)) {
            return Optional.of(Change.RECREATE);
        }
        return Equivalence.inPlaceUnless(sameFilter(after.id(), after.table(), before.using(), after.using())
                && sameFilter(after.id(), after.table(), before.withCheck(), after.withCheck())
                && before.roles().equals(after.roles()));
    }

    Optional<Change> change(Publication before, Publication after) {
        if (before.allTables() != after.allTables()) {
            return Optional.of(Change.RECREATE);
        }
        return Equivalence.inPlaceUnless(before.schemas().equals(after.schemas())
                && before.options().equals(after.options())
                && before.tables().size() == after.tables().size()
                && IntStream.range(0, after.tables().size())
                        .allMatch(i -> samePublished(
                                after.id(),
                                before.tables().get(i),
                                after.tables().get(i))));
    }

    Optional<Change> change(Routine before, Routine after) {
        if (!isReplaceable(before, after)) {
            return Optional.of(Change.RECREATE);
        }
        return Equivalence.inPlaceUnless(sameParameters(before, after)
                && sameBody(before, after)
                && before.language().equals(after.language())
                && before.traits().equals(after.traits())
                && before.settings().equals(after.settings()));
    }

    /** {@code CREATE OR REPLACE} keeps the result, the names that callers may use, and the defaults that they may rely on. */
    private static boolean isReplaceable(Routine before, Routine after) {
        List<Parameter> old =
                before.parameters().stream().filter(Parameter::isInput).toList();
        List<Parameter> wanted =
                after.parameters().stream().filter(Parameter::isInput).toList();
        return Objects.equals(before.returns(), after.returns())
                && before.returnsSet() == after.returnsSet()
                && before.traits().window() == after.traits().window()
                && outputs(before).equals(outputs(after))
                && IntStream.range(0, old.size())
                        .allMatch(i -> (old.get(i).name().isEmpty()
                                        || old.get(i)
                                                .name()
                                                .equals(wanted.get(i).name()))
                                && (old.get(i).defaultValue() == null
                                        || wanted.get(i).defaultValue() != null));
    }

    private static List<Attribute> outputs(Routine routine) {
        return routine.parameters().stream()
                .filter(Parameter::isOutput)
                .map(parameter -> new Attribute(parameter.name(), parameter.type(), null))
                .toList();
    }

    private boolean sameParameters(Routine before, Routine after) {
        return before.parameters().size() == after.parameters().size()
                && IntStream.range(0, after.parameters().size()).allMatch(i -> {
                    Parameter old = before.parameters().get(i);
                    Parameter wanted = after.parameters().get(i);
                    return old.mode() == wanted.mode()
                            && old.name().equals(wanted.name())
                            && sameDefault(after, old, wanted);
                });
    }

    private boolean sameBody(Routine before, Routine after) {
        if (before.body() instanceof Routine.Standard old && after.body() instanceof Routine.Standard wanted) {
            return texts.same(
                    after.id(),
                    old.text(),
                    wanted.text(),
                    (from, to, path) -> new Question.RoutineBody(before, after, path));
        }
        return before.body().equals(after.body());
    }

    private boolean sameCondition(TableMember member, @Nullable Expression before, @Nullable Expression after) {
        return texts.same(
                member.id(), before, after, (from, to, path) -> new Question.Condition(from, to, member.table(), path));
    }
}
