package dev.pista.app.ui.connections;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.WorkbenchTestBase;
import dev.pista.app.ui.services.Errors;
import dev.pista.engine.database.connect.Keyword;
import dev.pista.engine.text.PistaException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The connections file and the keychain. Nothing here opens a connection, or touches the user's own keychain. */
class ConnectionsViewModelTest extends WorkbenchTestBase {
    private static final SavedConnection SHOP =
            SavedConnection.of("Shop", Environment.STAGING, "dbname=shop").withPasswordSource(PasswordSource.KEYCHAIN);

    private final MemoryKeychain keychain = new MemoryKeychain();
    private final AtomicInteger prompts = new AtomicInteger();
    private ConnectionsViewModel connections;
    private Path file;

    @BeforeEach
    void makeModel() throws IOException {
        Logins logins =
                new Logins(shell().services(), keychain, asked -> Optional.of("typed-" + prompts.incrementAndGet()));
        connections = fromFx(() -> new ConnectionsViewModel(shell().services(), workspace(), logins));
        reload();
        file = Files.createDirectories(directories().config()).resolve("connections.json");
    }

    @Test
    void aFileOfVersion1Opens() throws IOException {
        try (InputStream stored = getClass().getResourceAsStream("connections-v1.json")) {
            Files.copy(stored, file);
        }

        assertThat(reload())
                .containsExactly(
                        new SavedConnection(
                                "5b0e8f0c-3f53-4a0b-9d55-0d6a5c1f2e01",
                                "Staging",
                                Environment.STAGING,
                                "host=db1.example port=5433 dbname=shop user=app ssh=bastion.example",
                                PasswordSource.COMMAND,
                                "print-token shop",
                                false,
                                true),
                        new SavedConnection(
                                "5b0e8f0c-3f53-4a0b-9d55-0d6a5c1f2e02",
                                "Live",
                                Environment.PRODUCTION,
                                "service=shop",
                                PasswordSource.KEYCHAIN,
                                "",
                                true,
                                false));
    }

    @Test
    void aPasswordGoesToTheKeychainAloneAndLeavesWithItsConnection() {
        SavedConnection saved = save("s3cret-word");

        assertThat(file).content().contains("\"version\" : 1", "dbname=shop").doesNotContain("s3cret-word");
        assertThat(passwordOf(saved)).isEqualTo("s3cret-word");
        assertThat(prompts).hasValue(0);

        dialogs.answer("Remove");
        onFx(() -> connections.remove(saved));
        await("the password to go", keychain.passwords::isEmpty);
        assertThat(reload()).isEmpty();
    }

    @Test
    void aPasswordThatTheKeychainLacksIsAskedForOnce() {
        assertThat(passwordOf(SHOP)).isEqualTo("typed-1");
        await("the keychain to have it", () -> !keychain.passwords.isEmpty());
        assertThat(passwordOf(SHOP)).isEqualTo("typed-1");
    }

    @Test
    void aPasswordThatTheKeychainDropsSilentlyIsReported() {
        keychain.locked = true;
        save("s3cret-word");

        assertThat(dialogs.asked()).singleElement().asString().startsWith("The password was not saved");
    }

    @Test
    void withoutAKeychainThePasswordIsAskedForEachTime() {
        keychain.absent = true;
        SavedConnection saved = save("s3cret-word");

        assertThat(dialogs.asked()).singleElement().asString().startsWith("The password was not saved");
        assertThat(file).content().doesNotContain("s3cret-word");
        assertThat(List.of(passwordOf(saved), passwordOf(saved))).containsExactly("typed-1", "typed-2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"version\": 1, \"connections\": [{\"id\": ",
                "{\"version\": 1, \"connections\": [{\"id\": \"a\"}], \"lastUsed\": {}}"
            })
    void aDamagedFileIsKeptAside(String damaged) throws IOException {
        Files.writeString(file, damaged);
        save("s3cret-word");

        assertThat(takeErrors()).extracting(Errors.Report::title).containsExactly("connections.json is damaged");
        assertThat(file.resolveSibling("connections.json.damaged")).hasContent(damaged);
    }

    @Test
    void aFileOfALaterVersionIsNotWrittenOver() throws IOException {
        Files.writeString(file, "{\"version\": 2}");
        onFx(() -> connections.save(SHOP, Optional.empty(), false));

        awaitText("was written by a later version");
        assertThat(takeErrors()).extracting(Errors.Report::title).containsExactly("Could not save the connections");
        assertThat(file).hasContent("{\"version\": 2}");
    }

    private SavedConnection save(String password) {
        onFx(() -> connections.save(SHOP, Optional.of(password), false));
        await("the connection", () -> !connections.saved().isEmpty());
        return reload().get(0);
    }

    private List<SavedConnection> reload() {
        CompletableFuture<List<SavedConnection>> read = new CompletableFuture<>();
        onFx(() -> connections.reload(() -> read.complete(List.copyOf(connections.saved()))));
        return read.orTimeout(2, TimeUnit.MINUTES).join();
    }

    private String passwordOf(SavedConnection saved) {
        CompletableFuture<ActiveConnection> resolved = new CompletableFuture<>();
        onFx(() -> connections.resolve(saved, resolved::complete));
        return resolved.orTimeout(2, TimeUnit.MINUTES)
                .join()
                .target()
                .value(Keyword.PASSWORD)
                .orElseThrow();
    }

    private static final class MemoryKeychain implements Keychain {
        final Map<String, String> passwords = new ConcurrentHashMap<>();
        volatile boolean absent;
        volatile boolean locked;

        @Override
        public Optional<String> find(String id) {
            return Optional.ofNullable(open().get(id));
        }

        @Override
        public void store(String id, String password) {
            if (!locked) {
                open().put(id, password);
            }
        }

        @Override
        public void remove(String id) {
            open().remove(id);
        }

        private Map<String, String> open() {
            if (absent) {
                throw new PistaException("this system has no keychain");
            }
            return passwords;
        }
    }
}
