package dev.pista.app.ui.workspace;

import static java.util.Objects.requireNonNull;

import dev.pista.app.ui.services.Services;
import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Keeps a draft of each document with unsaved edits, and brings back those that a crash left. For the FX thread. */
final class Recovery {
    private static final String FAILURE = "Could not keep a copy of the unsaved text";

    private final Documents documents;
    private final Services services;
    private final Drafts drafts;
    private final Predicate<Path> isTemporary;
    private final Map<Key, String> kept = new HashMap<>();

    private record Key(String project, String name) {}

    Recovery(Documents documents, Services services, Predicate<Path> isTemporary) {
        this.isTemporary = isTemporary;
        this.documents = documents;
        this.services = services;
        this.drafts = new Drafts(services.directories().data().resolve("unsaved"), services.errors());
    }

    /** Writes the drafts that are behind their documents, and deletes those that have no unsaved edits any more. */
    void update() {
        OpenProject project = documents.projectProperty().get();
        Set<Key> spent = new HashSet<>(kept.keySet());
        boolean lasts = project != null && !isTemporary.test(project.path());
        for (Document document : lasts ? documents.unsaved() : List.<Document>of()) {
            Key key = new Key(requireNonNull(project).path().toString(), document.name());
            String text = document.text();
            String base = document.disk().text();
            spent.remove(key);
            if (!text.equals(kept.put(key, text))) {
                services.background()
                        .write(
                                FAILURE,
                                () -> drafts.write(
                                        new Drafts.Draft(key.project(), key.name(), Drafts.fingerprint(base), text)));
            }
        }
        for (Key key : spent) {
            kept.remove(key);
            services.background().write(FAILURE, () -> drafts.delete(key.project(), key.name()));
        }
    }

    /** What a crash left of a project. For the thread for files. */
    List<Drafts.Draft> find(Path project) {
        try {
            return drafts.adopt(project.toString());
        } catch (IOException | PistaException failure) {
            services.errors().report("Could not look for unsaved text", failure);
            return List.of();
        }
    }

    /** Puts a draft back as an unsaved edit. */
    Document restore(Drafts.Draft draft) {
        Optional<Document> existing = documents.named(draft.name());
        Document document = existing.orElseGet(() -> documents.addMissing(draft.name()));
        document.setText(draft.text());
        kept.put(new Key(draft.project(), draft.name()), draft.text());
        boolean movedOn = !Drafts.fingerprint(document.disk().text()).equals(draft.base());
        if (existing.isPresent() && document.isDirty() && movedOn) {
            document.setConflict(Document.Conflict.CHANGED_ON_DISK);
        }
        return document;
    }

    void close() {
        update();
        services.background().write(FAILURE, drafts::close);
    }
}
