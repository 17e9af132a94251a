package dev.pista.engine.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"0, 0s", "12ms, 12ms", "1234ms, 1.234s", "300s, 5m0s", "1h, 1h0m0s", "1.5h30m, 2h0m0s", "1500ns, 1.5µs"
    })
    void readsAndPrintsAsGoDoes(String written, String printed) {
        assertThat(Durations.format(Durations.parse(written))).isEqualTo(printed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "5", "1d", "s", "1 s", "1s5", "999999999h"})
    void refusesWhatGoRefuses(String written) {
        assertThatThrownBy(() -> Durations.parse(written)).hasMessageStartingWith("invalid duration");
    }

    @Test
    void refusesNegativeTime() {
        assertThatThrownBy(() -> Durations.parse("-90s")).hasMessage("must not be negative: -1m30s");
    }
}
