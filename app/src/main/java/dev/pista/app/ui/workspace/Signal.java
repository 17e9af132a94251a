package dev.pista.app.ui.workspace;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Something that one feature asks for and another does, without either knowing the other. */
public final class Signal<T> {
    private final List<Consumer<T>> listeners = new ArrayList<>();

    public void listen(Consumer<T> listener) {
        listeners.add(listener);
    }

    public void send(T value) {
        listeners.forEach(listener -> listener.accept(value));
    }
}
