package dev.pista.engine.workflow.edit;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;

import dev.pista.engine.plan.Plan;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.plan.action.ColumnClause;
import dev.pista.engine.plan.action.ObjectAction;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.text.TextEdit;
import dev.pista.engine.workflow.suggest.SpentDirective;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives a declared object another name wherever a project uses it, and writes {@code renamed-from} so that the plan
 * renames it too.
 *
 * @param texts the new text of each file that changes, with the declaration's file first
 * @param doubts the places that are left as they are, for the user to look at, in the old texts
 */
public record ProjectRename(Map<String, String> texts, List<Usage> doubts) {
    private static final Set<Kind> KINDS = Set.of(
            Kind.TABLE,
            Kind.VIEW,
            Kind.COLUMN,
            Kind.TYPE,
            Kind.SEQUENCE,
            Kind.INDEX,
            Kind.CONSTRAINT,
            Kind.TRIGGER,
            Kind.POLICY,
            Kind.ROUTINE);

    /** What the database calls the object, as far as the plan tells. */
    private enum InDatabase {
        ITS_NAME,
        /** The files already rename it, and the plan has yet to. */
        AN_EARLIER_NAME,
        NOT_THERE
    }

    /**
     * Fails, with a message for the user, if the files would not be valid afterwards.
     *
     * @param parse reads files as the project does
     * @param plan of these files, or null if there is none
     */
    public static ProjectRename of(
            ObjectId id,
            String name,
            List<SourceFile> files,
            Function<List<SourceFile>, ParsedFiles> parse,
            @Nullable Plan plan) {
        ParsedFiles parsed = parse.apply(files);
        Usages usages = new Usages(parsed);
        Position own = requireRenamable(id, name, parsed.declarations(), usages);
        List<Usages.Found> found = usages.find(id, name);
        Map<String, List<TextEdit>> edits = new LinkedHashMap<>(Map.of(own.file(), new ArrayList<>()));
        found.forEach(each ->
                edits.computeIfAbsent(each.file(), file -> new ArrayList<>()).addAll(each.edits()));
        Map<String, String> texts = new LinkedHashMap<>();
        edits.forEach((file, some) -> texts.put(file, TextEdit.applyAll(some, usages.text(file))));

        Function<Map<String, String>, ParsedFiles> reread = edited -> parse.apply(
                files.stream().map(file -> EditedPlace.edited(file, edited)).toList());
        ObjectId renamed = id.withName(name);
        declare(renamed, id.name(), inDatabase(id, plan), texts, reread);
        texts.putAll(RenameEdits.withGeneratedNames(reread.apply(texts), renamed, id.name()));
        requireNoErrors(reread.apply(texts).declarations(), "The files would have an error");
        texts.entrySet().removeIf(file -> file.getValue().equals(usages.text(file.getKey())));
        return new ProjectRename(
                texts,
                found.stream()
                        .flatMap(each -> each.usages().stream())
                        .filter(usage -> !usage.doubt().isEmpty())
                        .toList());
    }

    private static Position requireRenamable(ObjectId id, String name, Declarations declared, Usages usages) {
        requireNoErrors(declared, "The files have an error");
        if (!KINDS.contains(id.kind())
                || (id.kind() == Kind.COLUMN && declared.schema().table(id.parentName()) == null)) {
            throw new PistaException("Rename does not follow the uses of " + id
                    + ". Change its name in the files, and write -- pista:renamed-from above it.");
        } else if (name.isEmpty()
                || !Quoting.truncate(name, Quoting.MAX_NAME_BYTES).equals(name)) {
            throw new PistaException("A name must have from 1 to " + Quoting.MAX_NAME_BYTES + " bytes.");
        } else if (declared.schema().has(id.withName(name))) {
            throw new PistaException("The files already declare " + id.withName(name) + ".");
        }
        return usages.nameInDeclaration(id)
                .orElseThrow(() -> new PistaException("The declaration of " + id + " does not spell out its name."));
    }

    private static void declare(
            ObjectId renamed,
            String old,
            InDatabase state,
            Map<String, String> texts,
            Function<Map<String, String>, ParsedFiles> reread) {
        ParsedFiles parsed = reread.apply(texts);
        Declarations declared = parsed.declarations();
        Optional<Directive.RenamedFrom> earlier = declared.hint(renamed, Directive.RenamedFrom.class);
        boolean isBack =
                earlier.filter(hint -> hint.old().name().equals(renamed.name())).isPresent();
        if (state == InDatabase.AN_EARLIER_NAME && earlier.isPresent() && !isBack) {
            return;
        }
        if (earlier.isPresent()) {
            SpentDirective spent = new SpentDirective(renamed, earlier.get(), position(declared, renamed));
            texts.putAll(DirectiveEdits.without(List.of(spent), parsed.files()));
            declared = reread.apply(texts).declarations();
        }
        if (state == InDatabase.ITS_NAME) {
            Position at = position(declared, renamed);
            String text = requireNonNull(texts.get(at.file()));
            texts.put(
                    at.file(),
                    DirectiveEdits.above(text, at.offset(), "renamed-from " + quote(old))
                            .applyTo(text));
        }
    }

    private static Position position(Declarations declared, ObjectId id) {
        Position position = declared.position(id);
        if (position == null) {
            requireNoErrors(declared, "The files would have an error");
            throw new PistaException("The files would not declare " + id + ".");
        }
        return position;
    }

    /** Only the own name counts, since a schema map may set the plan's schemas apart from those of the files. */
    private static InDatabase inDatabase(ObjectId id, @Nullable Plan plan) {
        List<Action> actions = plan == null
                ? List.of()
                : plan.actions().stream()
                        .filter(action -> action.subject().kind() == id.kind()
                                && action.subject().parent().equals(id.parent())
                                && action.subject().name().equals(id.name())
                                && (action.subject().schema().equals(id.schema())
                                        || !plan.schemas().contains(id.schema())))
                        .toList();
        if (actions.stream()
                .anyMatch(action -> action instanceof ObjectAction.Rename rename
                        && !rename.from().name().equals(id.name())
                        && !rename.from().name().contains("_pista_"))) {
            return InDatabase.AN_EARLIER_NAME;
        }
        boolean created = !actions.isEmpty() && isCreated(actions);
        return created ? InDatabase.NOT_THERE : InDatabase.ITS_NAME;
    }

    /** One that is rebuilt is dropped first, or set aside under another name. */
    private static boolean isCreated(List<Action> actions) {
        return Set.of(ObjectAction.Create.class, ObjectAction.CreateTable.class, ColumnClause.AddColumn.class)
                .contains(actions.get(0).getClass());
    }

    private static void requireNoErrors(Declarations declared, String when) {
        declared.errors().stream().findFirst().ifPresent(error -> {
            throw new PistaException(when + ": " + error.position() + ": " + error.message());
        });
    }
}
