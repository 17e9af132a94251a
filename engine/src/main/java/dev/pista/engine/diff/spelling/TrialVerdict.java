package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.diff.spelling.Part.Call;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Tokens;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Decides whether the error that a {@link Trial} gave is certain to be the declared text's own. It goes by the SQLSTATE
 * and by which of the text's names the message holds, so the server's language does not matter.
 */
final class TrialVerdict {
    private static final String SYNTAX_ERROR = "42601";
    private static final String UNDEFINED_COLUMN = "42703";
    private static final String AMBIGUOUS_COLUMN = "42702";
    private static final String UNDEFINED_TABLE = "42P01";
    private static final String UNDEFINED_FUNCTION = "42883";
    private static final String UNDEFINED_OBJECT = "42704";
    private static final String UNDEFINED_SCHEMA = "3F000";
    private static final String GROUPING_ERROR = "42803";
    private static final String CANNOT_COERCE = "42846";
    private static final String INVALID_TEXT = "22P02";

    /** Operators and casts that do not fit, repeated names, misplaced clauses, and constants that cannot be read. */
    private static final Set<String> NEED_EXACT_TYPES =
            Set.of("42804", "42725", "42712", "42P10", "42P19", "42P20", "42809", "22007", "22008", "22003");

    private final Trial trial;
    private final PlannedSchema planned;
    private final Probes probes;
    private final Probe.Result error;

    private TrialVerdict(Trial trial, PlannedSchema planned, Probes probes, Probe.Result error) {
        this.trial = trial;
        this.planned = planned;
        this.probes = probes;
        this.error = error;
    }

    /** Has the probes that {@link #fault} needs join the next batch. It is asked twice, as a failure calls for more. */
    static void prepare(Trial trial, Probes probes) {
        Probe.Result result = probes.ask(trial.probe());
        trial.views.forEach(view -> probes.ask(view.probe()));
        if (mayRepeatColumns(trial)) {
            probes.ask(trial.probeForRepeatedColumns());
        }
        if (result.sqlState().equals(SYNTAX_ERROR)) {
            trial.probesForGrammar().forEach(probes::ask);
        }
    }

    /** What is certainly wrong with the text. A fault of a view that it reads is that view's alone. */
    static Optional<String> fault(Trial trial, PlannedSchema planned, Probes probes) {
        Probe.Result result = probes.askNow(trial.probe());
        if (trial.views.stream().anyMatch(view -> probes.askNow(view.probe()).failed())) {
            return Optional.empty();
        } else if (result.failed()) {
            return new TrialVerdict(trial, planned, probes, result).fault();
        }
        return Optional.of(trial)
                .filter(TrialVerdict::mayRepeatColumns)
                .map(view -> probes.askNow(view.probeForRepeatedColumns()))
                .filter(joined -> joined.sqlState().equals(AMBIGUOUS_COLUMN))
                .map(joined -> "two of its columns have the same name; give one of them another with AS");
    }

    private static boolean mayRepeatColumns(Trial trial) {
        return trial.text.place() == CheckedText.Place.QUERY && !trial.doubts.types && !trial.doubts.columns;
    }

    private Optional<String> fault() {
        if (error.sqlState().equals(SYNTAX_ERROR)) {
            return syntaxFault();
        }
        Set<String> suspects = suspects();
        if (trial.doubts.columns || suspects.stream().anyMatch(planned.unread()::mayCreate)) {
            return Optional.empty();
        } else if (error.sqlState().equals(INVALID_TEXT) && lostEnumValue().isPresent()) {
            return lostEnumValue().map(value -> "the plan takes the value " + literal(value) + " from its enum");
        }
        boolean exact = !trial.doubts.types;
        boolean mayCome = suspects.stream().anyMatch(name -> planned.isNewName(name) || planned.mayAppear(name));
        boolean certain = switch (error.sqlState()) {
            case UNDEFINED_COLUMN -> suspects.stream().noneMatch(this::mayBeField);
            case AMBIGUOUS_COLUMN -> !trial.doubts.scopes;
            case UNDEFINED_TABLE ->
                !suspects.isEmpty()
                        && (!mayCome || suspects.stream().allMatch(this::isOnlyQualifier))
                        && Collections.disjoint(suspects, trial.doubts.names);
            case UNDEFINED_FUNCTION -> (exact && !mayCome) || callsUnknownFunction();
            case UNDEFINED_OBJECT -> exact && !mayCome;
            case UNDEFINED_SCHEMA -> !suspects.isEmpty() && !mayCome;
            // The row of a stand-in is a record, which no function takes for a table's row.
            case CANNOT_COERCE -> exact && Parts.words(trial.parts).stream().noneMatch(this::mayBeCalledWithRow);
            case GROUPING_ERROR -> exact && !trial.doubts.grouping;
            case INVALID_TEXT ->
                exact
                        && Collections.disjoint(
                                suspects, planned.changedEnumValues().keySet());
            default -> exact && NEED_EXACT_TYPES.contains(error.sqlState());
        };
        return certain ? Optional.of(error.text() + advice(suspects)) : Optional.empty();
    }

    /** The state is also that of some faults that only analysis finds, such as the branches of a union that differ. */
    private Optional<String> syntaxFault() {
        if (trial.text.place().holdsStatements()) {
            return Optional.empty();
        }
        List<Probe.Result> grammar =
                trial.probesForGrammar().stream().map(probes::askNow).toList();
        if (grammar.get(0).sqlState().equals(SYNTAX_ERROR)) {
            return Optional.of(grammar.get(0).text());
        }
        boolean certain =
                !grammar.get(1).sqlState().equals(SYNTAX_ERROR) && !trial.doubts.types && !trial.doubts.columns;
        return certain ? Optional.of(error.text()) : Optional.empty();
    }

    private boolean mayBeField(String name) {
        return trial.doubts.names.contains(name) || mayBeCalledWithRow(name);
    }

    /** {@code t.f} may also call the function {@code f} with a row of {@code t}. */
    private boolean mayBeCalledWithRow(String name) {
        return Parts.any(
                        trial.parts,
                        (level, i) -> isWord(level.get(i), name)
                                && Parts.at(level, i - 1).is("."))
                && trial.path.stream()
                        .anyMatch(schema -> planned.willExist(Kind.ROUTINE, new Name(schema, name), trial.path));
    }

    private boolean callsUnknownFunction() {
        return Parts.any(trial.parts, (level, i) -> {
            if (!(level.get(i) instanceof Word word) || !Parts.at(level, i + 1).isRound()) {
                return false;
            }
            Name called = MissingNames.calledName(level, i);
            return mentions(word.value() + "(")
                    && !planned.mayAppear(word.value())
                    && !planned.willExist(Kind.ROUTINE, called, trial.path)
                    && !planned.willExist(Kind.TYPE, called, trial.path);
        });
    }

    private Optional<String> lostEnumValue() {
        return Parts.all(trial.parts, Text.class).stream()
                .map(Text::value)
                .filter(value ->
                        Boolean.FALSE.equals(planned.changedEnumValues().get(value)))
                .filter(value -> error.text().contains(value + " ")
                        && planned.enumsWith(value).anyMatch(this::mentions))
                .findFirst();
    }

    /** The text's names and strings that the message holds. A qualifier counts only if nothing else does. */
    private Set<String> suspects() {
        Set<String> names = new HashSet<>();
        Set<String> qualifiers = new HashSet<>();
        Parts.walk(trial.parts, (level, i) -> {
            Part part = level.get(i);
            if (part instanceof Word word && word.isName()) {
                (Parts.at(level, i + 1).is(".") ? qualifiers : names).add(word.value());
            } else if (part instanceof Text constant) {
                names.add(constant.value());
                names.addAll(Tokens.words(constant.value()));
            } else if (part instanceof Relation relation && !relation.known()) {
                names.add(relation.name().name());
            } else if (part instanceof Call call) {
                names.add(call.routine().name());
            }
        });
        Optional.ofNullable(trial.text.relation())
                .filter(own -> planned.type(own) == null)
                .ifPresent(own -> names.add(own.name()));
        names.removeIf(name -> !mentions(name));
        qualifiers.removeIf(name -> !mentions(name));
        return names.isEmpty() ? qualifiers : names;
    }

    /** Such a name is no object's, but one that the {@code FROM} clause lacks. */
    private boolean isOnlyQualifier(String name) {
        return Parts.words(trial.parts).contains(name)
                && Parts.all(trial.parts, Relation.class).stream()
                        .noneMatch(relation -> relation.label().equals(name)
                                || relation.name().name().equals(name))
                && !Parts.any(
                        trial.parts,
                        (level, i) -> isWord(level.get(i), name)
                                && (!Parts.at(level, i + 1).is(".")
                                        || Parts.at(level, i + 3).is(".")));
    }

    private String advice(Set<String> suspects) {
        if (!error.sqlState().equals(UNDEFINED_COLUMN)) {
            return "";
        }
        return suspects.stream()
                .sorted()
                .flatMap(
                        name -> planned
                                .renameOf(name, true)
                                .map(to -> "; the plan renames " + quote(name) + " to " + quote(to))
                                .stream())
                .findFirst()
                .orElse(error.hint().isEmpty() || error.hint().contains("pista") ? "" : ". " + error.hint());
    }

    private boolean mentions(String name) {
        String end = name.endsWith("(") ? "" : "(?![\\w$])";
        return !name.isEmpty()
                && error.text().contains(name)
                && Pattern.compile("(?<![\\w$])" + Pattern.quote(name) + end)
                        .matcher(error.text())
                        .find();
    }

    private static boolean isWord(Part part, String name) {
        return part instanceof Word word && word.value().equals(name);
    }
}
