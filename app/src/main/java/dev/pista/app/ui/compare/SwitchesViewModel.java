package dev.pista.app.ui.compare;

import dev.pista.app.ui.services.JsonStore;
import dev.pista.app.ui.services.Services;
import java.util.function.UnaryOperator;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;

/** The switches, kept in step with their file. */
final class SwitchesViewModel {
    private final Services services;
    private final JsonStore<Switches> store;
    private final ReadOnlyObjectWrapper<Switches> current = new ReadOnlyObjectWrapper<>(Switches.DEFAULTS);

    SwitchesViewModel(Services services) {
        this.services = services;
        store = new JsonStore<>(
                services.directories().config().resolve("compare.json"),
                Switches.VERSION,
                Switches.class,
                Switches.DEFAULTS,
                services.errors());
        services.background()
                .runInOrder(
                        store::read,
                        current::set,
                        failure -> services.errors().report("Could not read the switches of Compare", failure));
    }

    Switches get() {
        return current.get();
    }

    ReadOnlyObjectProperty<Switches> property() {
        return current.getReadOnlyProperty();
    }

    /** The change is made to the file as it is then, so it keeps what other windows wrote. */
    void update(UnaryOperator<Switches> change) {
        Switches changed = change.apply(get());
        if (!changed.equals(get())) {
            current.set(changed);
            services.background().write("Could not save the switches of Compare", () -> store.update(change));
        }
    }
}
