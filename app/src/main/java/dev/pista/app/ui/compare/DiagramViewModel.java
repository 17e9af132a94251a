package dev.pista.app.ui.compare;

import dev.pista.app.ui.services.Services;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.workflow.compare.ComparedObject;
import dev.pista.engine.workflow.compare.Listing;
import dev.pista.engine.workflow.compare.TableGraph;
import java.util.List;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;

/** The diagram of the tables that are in the tree. It is laid out only while it is in sight. */
final class DiagramViewModel {
    final BooleanProperty inSight = new SimpleBooleanProperty();
    final BooleanProperty neighbours = new SimpleBooleanProperty(true);

    /** Null while it is being made. */
    final ObjectProperty<@Nullable DiagramLayout> layout = new SimpleObjectProperty<>();

    private final Services services;
    private final CompareViewModel compare;
    private final TreeViewModel tree;
    private boolean working;
    private int changes;

    DiagramViewModel(Services services, CompareViewModel compare, TreeViewModel tree) {
        this.services = services;
        this.compare = compare;
        this.tree = tree;
        Stream.<ObservableValue<?>>of(tree.root, neighbours)
                .forEach(cause -> cause.addListener((property, before, now) -> {
                    changes++;
                    layout.set(null);
                    layOut();
                }));
        inSight.addListener((property, before, now) -> layOut());
    }

    /** Shows the definitions of a table, at one of its parts. */
    void open(ObjectId table, ObjectId part) {
        inSight.set(false);
        tree.focus.set(new Branch.Focus(table, part));
    }

    /** One layout at a time, so that typing a search does not queue one for each letter. */
    private void layOut() {
        Listing listing = compare.listing.get();
        if (working || listing == null || !inSight.get() || layout.get() != null) {
            return;
        }
        working = true;
        int wanted = changes;
        List<ComparedObject> objects = tree.matching();
        boolean withNeighbours = neighbours.get();
        services.background()
                .run(
                        () -> DiagramLayout.of(TableGraph.of(listing, objects, withNeighbours)),
                        done -> {
                            working = false;
                            layout.set(wanted == changes ? done : null);
                            layOut();
                        },
                        failure -> {
                            working = false;
                            inSight.set(false);
                            services.errors().report("Could not draw the diagram", failure);
                        });
    }
}
