package dev.pista.app.ui.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.testfx.api.FxToolkit;
import org.testfx.util.WaitForAsyncUtils;

class JsonStoreTest {
    @TempDir
    Path folder;

    private Errors errors;
    private Path file;

    @BeforeEach
    void start() throws TimeoutException {
        FxToolkit.registerPrimaryStage();
        errors = new Errors(folder.resolve("errors.log"));
        file = folder.resolve("settings.json");
    }

    private JsonStore<Settings> store() {
        return new JsonStore<>(file, 1, Settings.class, Settings.DEFAULTS, errors);
    }

    private List<String> reported() {
        WaitForAsyncUtils.waitForFxEvents();
        return errors.reports().stream().map(Errors.Report::title).toList();
    }

    @Test
    void settingsOfVersionOneOpen() throws IOException {
        try (InputStream sample = getClass().getResourceAsStream("settings-v1.json")) {
            Files.copy(sample, file);
        }
        assertThat(store().read())
                .isEqualTo(new Settings(
                        true,
                        15,
                        new Settings.Layout(10, 20, 1200, 800, false, List.of(0.2, 0.6)),
                        List.of(new Settings.Recent("/srv/shop", List.of("orders.sql"), "orders.sql"))));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "{\"version\": 1, \"dark\": tr",
                "[]",
                "{\"dark\": true}",
                "{\"version\": 1, \"recent\": [null]}",
                "{\"version\": 1, \"recent\": [{\"path\": \"\\u0000\", \"tabs\": []}]}",
                "\0\0\0\0"
            })
    void aDamagedFileIsKeptAndReported(String text) throws IOException {
        Files.writeString(file, text);
        store().update(settings -> settings.withFontSize(20));
        assertThat(folder.resolve("settings.json.damaged")).hasContent(text);
        assertThat(store().read()).isEqualTo(Settings.DEFAULTS.withFontSize(20));
        assertThat(reported()).containsExactly("settings.json is damaged");
    }

    @Test
    void aLaterVersionIsNeverWrittenOver() throws IOException {
        Files.writeString(file, "{\"version\": 2}");
        assertThatThrownBy(() -> store().update(settings -> settings)).hasMessageContaining("later version");
        assertThat(file).hasContent("{\"version\": 2}");
    }

    @Test
    void twoWindowsKeepEachOthersChanges() {
        IntStream.range(0, 10)
                .parallel()
                .forEach(number -> store().update(
                                settings -> settings.withNewest(new Settings.Recent("/p" + number, List.of(), null))));
        assertThat(store().read().recent()).hasSize(10);
    }
}
