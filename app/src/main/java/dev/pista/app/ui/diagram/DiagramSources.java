package dev.pista.app.ui.diagram;

import dev.pista.app.ui.connections.ActiveConnection;
import dev.pista.app.ui.connections.ConnectionsViewModel;
import dev.pista.app.ui.connections.SavedConnection;
import dev.pista.app.ui.controls.SqlDialog;
import dev.pista.app.ui.review.Reviews;
import dev.pista.app.ui.review.ShownReview;
import dev.pista.app.ui.shell.Shell;
import dev.pista.app.ui.workspace.Analysis;
import dev.pista.app.ui.workspace.OpenProject;
import dev.pista.app.ui.workspace.ReviewedPlan;
import dev.pista.app.ui.workspace.Workspace;
import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.diff.Alignment;
import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.Secrets;
import dev.pista.engine.workflow.diagram.Diagram;
import dev.pista.engine.workflow.dump.ObjectDdl;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.InvalidationListener;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/** What the diagrams of the Diagram view and of Review show, and where their names lead. */
final class DiagramSources {
    /** What the Diagram view can show. */
    sealed interface Choice {
        String label();

        /** The open project, with the plan laid over it if that is wanted and there is one. */
        record Files(boolean withPlan) implements Choice {
            @Override
            public String label() {
                return withPlan ? "Files with the plan" : "Files";
            }
        }

        record Database(SavedConnection saved) implements Choice {
            @Override
            public String label() {
                return "Database " + saved.name();
            }
        }
    }

    final ObjectProperty<Choice> choice = new SimpleObjectProperty<>(new Choice.Files(true));

    final ObservableList<Choice> choices = FXCollections.observableArrayList();

    private final Shell shell;
    private final Workspace workspace;
    private final ConnectionsViewModel connections;
    private final Reviews reviews;
    private final DiagramViewModel model;
    private Cancellation reading = new Cancellation();

    DiagramSources(Shell shell, ConnectionsViewModel connections, Reviews reviews, DiagramViewModel model) {
        this.shell = shell;
        this.connections = connections;
        this.reviews = reviews;
        this.model = model;
        workspace = shell.workspace();
        choice.addListener((property, before, now) -> reload());
        connections.saved().addListener((InvalidationListener) saved -> {
            Choice chosen = choice.get();
            if (!available().contains(chosen)) {
                choice.set(new Choice.Files(true));
            }
            choices.retainAll(available());
            available().stream().filter(each -> !choices.contains(each)).forEach(choices::add);
        });
        choices.setAll(available());
        model.inSight.addListener((property, before, now) -> followFiles());
        reviews.shownProperty().addListener((property, before, now) -> followFiles());
        workspace.projectProperty().addListener((property, before, now) -> followFiles());
        workspace.analysisProperty().addListener((property, before, now) -> followFiles());
        shell.onClosed(() -> reading.request());
    }

    private List<Choice> available() {
        return Stream.<Choice>concat(
                        Stream.of(new Choice.Files(true), new Choice.Files(false)),
                        connections.saved().stream().map(Choice.Database::new))
                .toList();
    }

    /** Reads the chosen database again. */
    void reload() {
        reading.request();
        model.onlyChanges.set(false);
        if (choice.get() instanceof Choice.Database database) {
            model.clear("Not connected to " + database.saved().name() + ".");
            connections.resolve(database.saved(), connection -> {
                if (database.equals(choice.get())) {
                    Cancellation cancellation = new Cancellation();
                    reading = cancellation;
                    model.show(() -> ofDatabase(connection, cancellation));
                }
            });
        } else {
            model.clear("");
            followFiles();
        }
    }

    /** The plan that Review shows. */
    DiagramViewModel.Subject ofPlan(ShownReview shown) {
        PlanReview review = shown.planned().review();
        ReviewedPlan reviewed = shown.planned().reviewed();
        Alignment alignment = review.blueprint().alignment();
        return new DiagramViewModel.Subject(
                Diagram.of(
                        shown.title() + " → " + reviewed.target().name(),
                        review,
                        reviewed.options().scope()),
                (table, part) -> {
                    if (!shown.ofProject() || !showInEditor(alignment.declared(), table, part)) {
                        showDefinition(
                                alignment.future().table(table) == null ? alignment.current() : alignment.future(),
                                table);
                    }
                });
    }

    private void followFiles() {
        if (!model.inSight.get() || !(choice.get() instanceof Choice.Files files)) {
            return;
        }
        OpenProject project = workspace.projectProperty().get();
        ShownReview shown = reviews.shownProperty().getValue();
        Analysis analysis = workspace.analysisProperty().get();
        if (project == null) {
            model.clear("Open a project, or choose a database above.");
        } else if (!analysis.errors().isEmpty()) {
            model.clear("The files have an error: "
                    + DiagnosticText.oneLine(analysis.errors().get(0)));
        } else if (files.withPlan() && shown != null) {
            model.show(() -> ofPlan(shown));
        } else if (!files.withPlan() || analysis.plan() == null) {
            Declarations declared = analysis.declarations();
            model.show(() -> new DiagramViewModel.Subject(
                    Diagram.of(project.name(), declared.schema(), Diagram.wholeOf(declared.schema())),
                    (table, part) -> showInEditor(declared, table, part)));
        }
    }

    private DiagramViewModel.Subject ofDatabase(ActiveConnection connection, Cancellation cancellation) {
        try (PlanningSession session =
                PlanningSession.open(connection.target(), Scope.of(List.of(), Set.of()), cancellation)) {
            session.includeAllSchemas();
            Schema schema = session.snapshot().schema();
            return new DiagramViewModel.Subject(
                    Diagram.of(connection.saved().name(), schema, Diagram.wholeOf(schema)),
                    (table, part) -> showDefinition(schema, table));
        }
    }

    /** False if no file declares the table. A part that is gone leads to its table. */
    private boolean showInEditor(Declarations declared, Name table, ObjectId part) {
        Optional<Position> position = Stream.of(part, ObjectId.of(Kind.TABLE, table))
                .map(declared::position)
                .filter(Objects::nonNull)
                .findFirst();
        position.ifPresent(place -> {
            shell.show(Shell.View.EDIT);
            workspace.showInEditor().send(place);
        });
        return position.isPresent();
    }

    private void showDefinition(Schema schema, Name table) {
        shell.services()
                .background()
                .run(
                        () -> Secrets.hideInSql(
                                new ObjectDdl(schema, Diagram.wholeOf(schema)).of(ObjectId.of(Kind.TABLE, table))),
                        sql -> SqlDialog.show(shell.stage(), table.sql(), sql));
    }
}
