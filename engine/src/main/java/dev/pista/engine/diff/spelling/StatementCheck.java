package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.diff.spelling.CheckedText.Place;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the declarations that the server is certain to refuse, before any step runs. It only reads, needs one round trip
 * for any number of sound texts, and keeps the server's answers. So it serves one snapshot, and one thread at a time.
 */
public final class StatementCheck {
    /** An object as it is declared, and as the database has it, if it does. */
    public record Change(@Nullable SchemaObject before, SchemaObject after) {}

    private final Probes probes;
    private final Surroundings database;

    public StatementCheck(Connection connection, Surroundings database) {
        probes = new Probes(connection, Probes.OnLock.GIVE_UP);
        this.database = database;
    }

    /**
     * The errors, in the order of the changes.
     *
     * @param changes what the plan creates, changes or rebuilds
     * @param defaultPath for the declarations that have no search path of their own
     * @param unreadSql scripts that may create what the declarations lack
     */
    public List<Diagnostic> errors(
            List<Change> changes,
            Declarations declared,
            Speller.Context context,
            List<String> defaultPath,
            List<String> unreadSql) {
        List<Change> all = new ArrayList<>(changes);
        Set<ObjectId> changed =
                changes.stream().map(change -> change.after().id()).collect(toSet());
        namingOldNames(declared.schema(), context.renames())
                .filter(object -> !changed.contains(object.id()))
                .forEach(object -> all.add(new Change(object, object)));
        if (all.isEmpty()) {
            return List.of();
        }
        PlannedSchema planned = new PlannedSchema(context, database, changed, unreadSql);
        if (planned.unread().mayCreateAnything()) {
            return List.of();
        }
        probes.trim();
        return new Run(planned, declared, defaultPath).errors(all);
    }

    /** The server follows a rename in its own copy of a text, so a text that keeps the old name may show no change. */
    private static Stream<SchemaObject> namingOldNames(Schema declared, Renames renames) {
        Set<String> old = renames.objects().keySet().stream()
                .map(id -> id.name().toLowerCase(Locale.ROOT))
                .collect(toSet());
        if (old.isEmpty()) {
            return Stream.empty();
        }
        return declared.objects().stream()
                .flatMap(object -> object instanceof Table table
                        ? Stream.<SchemaObject>concat(Stream.of(table), table.columns().stream())
                        : Stream.of(object))
                .filter(object -> CheckedText.of(object).stream()
                        .map(text -> text.text().sql().toLowerCase(Locale.ROOT))
                        .anyMatch(text -> old.stream().anyMatch(text::contains)));
    }

    private final class Run {
        /** All that the outcome for a default depends on. Most tables share theirs with others. */
        private record Default(Expression text, @Nullable TypeRef type, List<String> path) {
            /** Written out for speed, as in {@link ObjectId}. */
            @Override
            public boolean equals(@Nullable Object other) {
                return other instanceof Default that
                        && text.equals(that.text)
                        && Objects.equals(type, that.type)
                        && path.equals(that.path);
            }

            @Override
            public int hashCode() {
                return 31 * text.hashCode() + Objects.hashCode(type);
            }
        }

        private record Subject(
                SchemaObject object, Set<String> inDeclaration, Set<String> inTexts, List<Trial> trials) {}

        private final PlannedSchema planned;
        private final Declarations declared;
        private final List<String> defaultPath;
        private final List<Subject> subjects = new ArrayList<>();
        private final Map<Name, Optional<Trial>> views = new HashMap<>();
        private final Map<Default, Optional<Trial>> defaults = new HashMap<>();
        private int nestedViews;

        Run(PlannedSchema planned, Declarations declared, List<String> defaultPath) {
            this.planned = planned;
            this.declared = declared;
            this.defaultPath = defaultPath;
        }

        List<Diagnostic> errors(List<Change> changes) {
            for (Change change : changes) {
                add(change.after(), change.before());
                if (change.after() instanceof Table table && change.before() == null) {
                    table.columns().forEach(column -> add(column, null));
                }
            }
            Set<Trial> trials = new LinkedHashSet<>();
            subjects.forEach(subject -> trials.addAll(subject.trials()));
            for (int round = 0; round < 2; round++) {
                trials.forEach(trial -> TrialVerdict.prepare(trial, probes));
                probes.runWanted();
            }
            Map<Trial, Optional<String>> verdicts = new HashMap<>();
            trials.forEach(trial -> verdicts.put(trial, TrialVerdict.fault(trial, planned, probes)));
            List<Diagnostic> errors = new ArrayList<>();
            for (Subject subject : subjects) {
                Set<String> faults = new LinkedHashSet<>(subject.inTexts());
                if (faults.isEmpty() && subject.inDeclaration().isEmpty()) {
                    subject.trials()
                            .forEach(
                                    trial -> requireNonNull(verdicts.get(trial)).ifPresent(faults::add));
                }
                ObjectId id = subject.object().id();
                faults.removeAll(subject.inDeclaration());
                subject.inDeclaration().forEach(fault -> errors.add(error(id, id, fault)));
                faults.forEach(fault -> errors.add(error(id, textId(subject.object()), fault)));
            }
            return errors;
        }

        private void add(SchemaObject object, @Nullable SchemaObject before) {
            if (object instanceof Column column
                    && !column.local()
                    && declared.position(column.id().withKind(Kind.DEFAULT)) == null) {
                return;
            }
            List<String> path = path(object);
            MissingNames names = new MissingNames(planned, probes, path);
            names.inDeclaration(object);
            Set<String> inDeclaration = names.faults().isEmpty() ? Set.of() : new LinkedHashSet<>(names.faults());
            List<Trial> trials = new ArrayList<>();
            for (CheckedText text : texts(object, before)) {
                if (!isColumnOfTable(text)) {
                    trialOf(text, path).ifPresent(trial -> {
                        names.inText(text, trial.parts);
                        trials.add(trial);
                    });
                }
            }
            if (!trials.isEmpty() || !names.faults().isEmpty()) {
                subjects.add(new Subject(object, inDeclaration, names.faults(), trials));
            }
        }

        /** A directive that is spent may name what is long gone. */
        private List<CheckedText> texts(SchemaObject object, @Nullable SchemaObject before) {
            List<CheckedText> texts = CheckedText.of(object);
            if (!(object instanceof Column column) || planned.vocabulary().currentRelation(column.table()) == null) {
                return texts;
            }
            texts = new ArrayList<>(texts);
            for (Directive hint : declared.hints(column.id())) {
                if (hint instanceof Directive.Backfill backfill && before == null) {
                    texts.add(new CheckedText(
                            column, Place.BACKFILL, backfill.expression(), column.table(), column.type()));
                } else if (hint instanceof Directive.RetypeUsing using
                        && before instanceof Column old
                        && converts(old, column)) {
                    texts.add(new CheckedText(
                            column, Place.RETYPE_USING, using.expression(), column.table(), column.type()));
                }
            }
            return texts;
        }

        private boolean converts(Column old, Column column) {
            return !old.type().equals(column.type())
                    && declared.hint(column.id(), Directive.RetypeFrom.class)
                            .map(from -> from.type().equals(old.type()))
                            .orElse(true);
        }

        /** The commonest text of all, the key of an index, needs no server. */
        private boolean isColumnOfTable(CheckedText text) {
            return text.place() == Place.ROW_VALUE
                    && text.type() == null
                    && planned.type(requireNonNull(text.relation())) instanceof Table table
                    && text.text().asColumn().flatMap(table::column).isPresent();
        }

        private Optional<Trial> trialOf(CheckedText text, List<String> path) {
            if (text.owner() instanceof View view) {
                return Optional.ofNullable(trialOf(view));
            }
            return text.place() == Place.DEFAULT
                    ? defaults.computeIfAbsent(new Default(text.text(), text.type(), path), key -> read(text, path))
                    : read(text, path);
        }

        private @Nullable Trial trialOf(View view) {
            // A view that reads itself, through however many others, finds that it has no trial.
            if (nestedViews < Trial.MAX_VIEWS && views.putIfAbsent(view.name(), Optional.empty()) == null) {
                nestedViews++;
                views.put(view.name(), read(CheckedText.of(view).get(0), path(view)));
                nestedViews--;
            }
            return views.getOrDefault(view.name(), Optional.empty()).orElse(null);
        }

        private Optional<Trial> read(CheckedText text, List<String> path) {
            return PartReader.read(text.text(), new Names(planned.vocabulary(), path, true))
                    .map(parts -> new Trial(text, Namesakes.numbered(parts), path, planned, this::trialOf));
        }

        private List<String> path(SchemaObject object) {
            List<String> own = declared.searchPath(textId(object));
            return own.isEmpty() ? defaultPath : own;
        }

        /** A column's default may be set by a later statement. */
        private ObjectId textId(SchemaObject object) {
            return object instanceof Column ? object.id().withKind(Kind.DEFAULT) : object.id();
        }

        private Diagnostic error(ObjectId id, ObjectId place, String fault) {
            Position position = Stream.of(place, id, ObjectId.of(Kind.TABLE, id.parentName()))
                    .map(declared::position)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
            return Diagnostic.error(id + ": " + fault, position);
        }
    }
}
