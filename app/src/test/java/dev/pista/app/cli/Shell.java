package dev.pista.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.source.files.AtomicFiles;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the command inside the test's JVM, in a folder and with variables of the test's choosing. */
final class Shell {
    private final Path folder;
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> opened = new ArrayList<>();
    private Interruption interruption = new Interruption();
    private Terminal.Interactive interactive = Terminal.Interactive.NEITHER;
    private String input = "";

    record Result(int code, String out, String err) {
        Result ok() {
            assertThat(code).as(err).isZero();
            return this;
        }

        List<String> lines() {
            return out.lines().toList();
        }

        /** Standard output without its comments. */
        List<String> sql() {
            return out.lines().filter(line -> !line.startsWith("--")).toList();
        }
    }

    Shell(Path folder) {
        this.folder = folder;
        environment.put("HOME", folder.toString());
        environment.put("PISTA_HOME", folder.resolve(".pista").toString());
    }

    Shell set(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    Shell input(String text) {
        input = text;
        return this;
    }

    Shell onTerminal() {
        interactive = new Terminal.Interactive(true, true);
        return this;
    }

    Shell interruptedBy(Interruption other) {
        interruption = other;
        return this;
    }

    /** Writes a file, and returns its name. */
    String file(String name, String text) {
        AtomicFiles.createFolder(folder.resolve(name).getParent());
        AtomicFiles.write(folder.resolve(name), text);
        return name;
    }

    /** What the window was asked to open. */
    List<String> opened() {
        return opened;
    }

    Result run(String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int code = run(out, err, arguments);
        return new Result(code, out.toString(UTF_8), err.toString(UTF_8));
    }

    int run(OutputStream out, OutputStream err, String... arguments) {
        InputStream in = new ByteArrayInputStream(input.getBytes(UTF_8));
        WindowOpener workbench = new WindowOpener() {
            @Override
            public void open(Path folderOrFile) {
                opened.add(String.valueOf(folderOrFile));
            }

            @Override
            public void openDemo() {
                opened.add("demo");
            }
        };
        Terminal terminal = new Terminal(environment, folder, in, out, err, interactive);
        return new Cli(terminal, workbench, interruption).run(List.of(arguments));
    }
}
