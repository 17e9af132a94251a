package dev.pista.engine.workflow.fleet;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.database.connect.ConnectFailure;
import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.source.files.GitRevisions.Commit;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.fleet.TargetStatus.State;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares each target with the files, and one that differs with their earlier commits. */
final class StatusCheck implements Tour.Visitor<TargetStatus> {
    /** The reason says why the files could not be read against the target. */
    private record Verdict(List<Drift> differences, String reason) {
        boolean matches() {
            return differences.isEmpty() && reason.isEmpty();
        }

        int distance() {
            return reason.isEmpty() ? differences.size() : Integer.MAX_VALUE;
        }
    }

    /** A target that has matched no version yet. */
    private static final class Search {
        final Verdict now;
        Verdict best;

        @Nullable
        Commit nearest;

        Search(Verdict now, @Nullable Commit present) {
            this.now = now;
            best = now;
            nearest = present;
        }
    }

    private final boolean searchesHistory;
    private final Set<String> notes = Collections.synchronizedSet(new LinkedHashSet<>());
    private Cancellation cancellation = new Cancellation();

    StatusCheck(boolean searchesHistory) {
        this.searchesHistory = searchesHistory;
    }

    FleetStatus run(
            List<Fleet> fleets, TargetFilter filter, Cancellation cancellation, Consumer<FleetStatus> progress) {
        this.cancellation = cancellation;
        Runnable readFiles = () -> fleets.forEach(this::presentCommit);
        return status(new Tour<>(fleets, filter, this)
                .run(cancellation, readFiles, findings -> progress.accept(status(findings))));
    }

    private FleetStatus status(Tour.Findings<TargetStatus> findings) {
        List<String> all = new ArrayList<>(findings.notes());
        all.addAll(notes);
        return new FleetStatus(findings.results(), findings.errors(), all);
    }

    @Override
    public TargetStatus pending(FleetTarget target) {
        return new TargetStatus(target, State.CHECKING, null, null, false, List.of(), "");
    }

    @Override
    public TargetStatus failed(FleetTarget target, PistaException failure) {
        String reason = failure instanceof ConnectFailure unreachable
                ? unreachable.reason()
                : String.valueOf(failure.getMessage());
        return new TargetStatus(target, State.UNREACHABLE, null, null, false, List.of(), Secrets.hideInMessage(reason));
    }

    @Override
    public List<TargetStatus> visit(OpenDatabase site) {
        Fleet fleet = site.fleet();
        Commit present = presentCommit(fleet);
        Map<FleetTarget, TargetStatus> settled = new HashMap<>();
        Map<FleetTarget, Search> open = new LinkedHashMap<>();
        Function<FleetTarget, Verdict> now = judge(site, fleet.version(null));
        for (FleetTarget target : site.targets()) {
            try {
                Verdict verdict = now.apply(target);
                if (verdict.matches()) {
                    settled.put(target, new TargetStatus(target, State.CURRENT, present, null, false, List.of(), ""));
                } else {
                    open.put(target, new Search(verdict, present));
                }
            } catch (PistaException failure) {
                settled.put(target, failed(target, failure));
            }
        }
        FleetFiles.Log log = log(fleet);
        for (Commit commit : log.commits()) {
            if (!open.isEmpty() && !commit.equals(present)) {
                earlier(fleet, commit).ifPresent(version -> compare(judge(site, version), commit, open, settled));
            }
        }
        if (!open.isEmpty() && !log.limit().isEmpty()) {
            notes.add(log.limit());
        }
        open.forEach((target, search) -> settled.put(
                target,
                new TargetStatus(
                        target,
                        State.DRIFTED,
                        null,
                        search.nearest,
                        Objects.equals(search.nearest, present),
                        search.best.differences(),
                        search.best.reason())));
        return site.targets().stream().map(settled::get).toList();
    }

    private static void compare(
            Function<FleetTarget, Verdict> judge,
            Commit commit,
            Map<FleetTarget, Search> open,
            Map<FleetTarget, TargetStatus> settled) {
        open.entrySet().removeIf(entry -> {
            Search search = entry.getValue();
            Verdict verdict = judge.apply(entry.getKey());
            if (verdict.matches()) {
                settled.put(
                        entry.getKey(),
                        new TargetStatus(
                                entry.getKey(),
                                State.BEHIND,
                                commit,
                                null,
                                false,
                                search.now.differences(),
                                search.now.reason()));
            } else if (verdict.distance() < search.best.distance()) {
                search.best = verdict;
                search.nearest = commit;
            }
            return verdict.matches();
        });
    }

    /** Of the tenants that are alike, only the first is compared. */
    private Function<FleetTarget, Verdict> judge(OpenDatabase site, FleetFiles.Version version) {
        Function<FleetTarget, Object> likeness = site.likeness(version);
        Map<Object, Verdict> verdicts = new HashMap<>();
        return target -> verdicts.computeIfAbsent(likeness.apply(target), first -> verdict(site, version, target));
    }

    private Verdict verdict(OpenDatabase site, FleetFiles.Version version, FleetTarget target) {
        cancellation.throwIfRequested();
        PlanningSession session = site.session(target);
        Declarations declared = site.fleet().declarations(version, target, session);
        try {
            return new Verdict(Drift.find(session, declared, site.fleet().planOptions(target), target.schema()), "");
        } catch (PistaException failure) {
            if (failure.getCause() != null) {
                throw failure;
            }
            return new Verdict(
                    List.of(),
                    failure.diagnostics().stream()
                            .filter(Diagnostic::isError)
                            .map(DiagnosticText::oneLine)
                            .findFirst()
                            .orElseThrow());
        }
    }

    private FleetFiles.Log log(Fleet fleet) {
        return fleet.files().log(searchesHistory ? fleet.depth() : 0, fleet.version(null));
    }

    /** The commit at which the files are as they are now; null if they have changed since the last. */
    private @Nullable Commit presentCommit(Fleet fleet) {
        FleetFiles.Version now = fleet.version(null);
        Commit last = log(fleet).commits().stream().findFirst().orElse(null);
        try {
            return last != null && fleet.files().areAt(last, now, () -> fleet.version(last)) ? last : null;
        } catch (PistaException unreadable) {
            // The search says so, if it comes to that commit.
            return null;
        }
    }

    private Optional<FleetFiles.Version> earlier(Fleet fleet, Commit commit) {
        try {
            return Optional.of(fleet.version(commit));
        } catch (PistaException failure) {
            notes.add("Commit " + commit.shortId() + " was passed over: "
                    + String.valueOf(failure.getMessage()).lines().findFirst().orElse(""));
            return Optional.empty();
        }
    }
}
