package dev.pista.engine.source.draft;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.UnreadStatement;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs the instructions of all statements and returns what they declare. */
public final class Assembler {
    private record Task(Instruction instruction, Site site) {
        Position position() {
            return site.position(instruction.span());
        }
    }

    private record Waiting(Task task, Undeclared need) {}

    private final SchemaDraft draft;
    private final Map<Instruction.Phase, List<Task>> tasks = new EnumMap<>(Instruction.Phase.class);
    private final Map<String, List<Waiting>> waiting = new HashMap<>();
    private final Set<String> unreadNames = new HashSet<>();

    public Assembler(Outside outside, ReadingOrder order) {
        draft = new SchemaDraft(outside, order);
    }

    public void leaveUnread(UnreadStatement statement) {
        draft.leaveUnread(statement);
    }

    /** Counts a statement that has no bearing on the schema. */
    public void skip(String kind, Position position) {
        draft.skipped().add(kind, position);
    }

    public void add(Instruction instruction, Site site) {
        Instruction.Phase phase = instruction.phase();
        if (phase == Instruction.Phase.RENAMES) {
            // The definitions so far are written in the old names, so they cannot wait for their own phases.
            for (Instruction.Phase early :
                    List.of(Instruction.Phase.DEFINITIONS, Instruction.Phase.DEFINITION_CHANGES)) {
                tasksOf(Instruction.Phase.OBJECTS).addAll(tasksOf(early));
                tasksOf(early).clear();
            }
            phase = Instruction.Phase.OBJECTS;
        }
        tasksOf(phase).add(new Task(instruction, site));
    }

    private List<Task> tasksOf(Instruction.Phase phase) {
        return tasks.computeIfAbsent(phase, key -> new ArrayList<>());
    }

    public void report(Diagnostic diagnostic) {
        draft.report(diagnostic);
    }

    /** Names that a statement with an error may have meant to declare. Their absence is no error of its own. */
    public void excuse(Collection<String> names) {
        unreadNames.addAll(names);
    }

    public Declarations assemble() {
        for (Instruction.Phase phase : Instruction.Phase.values()) {
            draft.outside().setOpen(false);
            runWithFollowers(tasks.getOrDefault(phase, List.of()));
            draft.outside().setOpen(true);
            runWithFollowers(takeWaiting().stream().map(Waiting::task).toList());
            reportUnmet(takeWaiting());
        }
        Completion.complete(draft);
        Validation.check(draft);

        draft.renaming().checkReach();
        return draft.declarations();
    }

    /** The later statements about each object, once it is assembled. */
    public List<Mention> mentions() {
        return Collections.unmodifiableList(draft.mentions());
    }

    /** What waits for an object goes on only after the whole statement that declares it, so that it finds no half of it. */
    private void runWithFollowers(List<Task> inOrder) {
        for (int i = 0; i < inOrder.size(); i++) {
            run(inOrder.get(i));
            if (i + 1 == inOrder.size()
                    || !inOrder.get(i + 1).site().isAt(inOrder.get(i).site())) {
                runFollowers();
            }
        }
    }

    private void runFollowers() {
        for (String name = draft.nextArrival(); name != null; name = draft.nextArrival()) {
            List<Waiting> woken = waiting.isEmpty() ? null : waiting.remove(name);
            if (woken != null) {
                woken.forEach(follower -> run(follower.task()));
            }
        }
    }

    private void run(Task task) {
        draft.enter(task.site(), task.instruction().span());
        try {
            task.instruction().effect().accept(draft);
        } catch (Undeclared need) {
            waiting.computeIfAbsent(need.name().name(), name -> new ArrayList<>())
                    .add(new Waiting(task, need));
        } catch (Mistake mistake) {
            draft.error(mistake.spanOr(task.instruction().span()), mistake.getMessage());
        }
    }

    private List<Waiting> takeWaiting() {
        List<Waiting> left = waiting.values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(one -> one.task().position(), draft.fileOrder()))
                .toList();
        waiting.clear();
        return left;
    }

    /** A publication or extension, which has no schema, may come with the platform, as Supabase's do. */
    private boolean isElsewhere(Name name) {
        return name.schema().isEmpty() || draft.outside().isForeignSchema(name.schema());
    }

    /** Reports the causes, and what only follows from another error not at all. */
    private void reportUnmet(List<Waiting> unmet) {
        List<Waiting> blocked = new ArrayList<>();
        for (Waiting left : unmet) {
            Name name = left.need().name();
            Position position = left.task().position();
            if (draft.outside().isDeclared(name) && draft.names().holder(name) == null) {
                blocked.add(left);
            } else if (isElsewhere(name) && draft.names().holder(name) == null) {
                report(Diagnostic.warning("ignored statement: " + left.need().getMessage(), position));
            } else if (!unreadNames.contains(name.name())) {
                report(Diagnostic.error(left.need().getMessage(), position));
            }
        }
        if (!draft.hasErrors()) {
            blocked.forEach(left -> report(Diagnostic.error(
                    left.need().getMessage() + " here: it is dropped, or it depends on itself",
                    left.task().position())));
        }
    }
}
