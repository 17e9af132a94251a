package dev.pista.app.cli;

import dev.pista.engine.apply.history.ApplyRecord;
import dev.pista.engine.apply.history.History;
import dev.pista.engine.apply.history.HistoryExport;
import dev.pista.engine.apply.history.HistoryItem;
import dev.pista.engine.apply.history.Provenance;
import dev.pista.engine.apply.history.RolloutRecord;
import dev.pista.engine.workflow.project.ConfigKey;
import java.util.List;
import java.util.stream.Stream;

/** {@code pista history} */
final class HistoryCommand implements Command {
    @Override
    public String name() {
        return "history";
    }

    @Override
    public List<ConfigKey> options() {
        return List.of(ConfigKey.JSON);
    }

    @Override
    public Operands operands() {
        return new Operands("WORD", 0, Integer.MAX_VALUE);
    }

    @Override
    public Exit run(Invocation invocation) {
        Output output = invocation.output();
        History.Listing listing = invocation.history().list();
        listing.damaged().forEach(sentence -> output.note("warning: " + sentence));
        String search = String.join(" ", invocation.operands());
        List<HistoryItem> items =
                listing.items().stream().filter(item -> item.matches(search)).toList();
        if (invocation.config().isOn(ConfigKey.JSON)) {
            output.text(HistoryExport.json(History.runsOf(items)));
        } else {
            items.stream().flatMap(HistoryCommand::lines).forEach(output::line);
        }
        return Exit.SUCCESS;
    }

    private static Stream<String> lines(HistoryItem item) {
        Provenance source = item.provenance();
        Stream<String> targets = item instanceof RolloutRecord rollout
                ? rollout.lines().stream().map(HistoryCommand::line)
                : Stream.of(((ApplyRecord) item).target() + ", " + ((ApplyRecord) item).progress());
        Stream<String> facts = Stream.of(
                        labelled("by ", source.person()),
                        labelled("from ", source.describeFiles()),
                        labelled("reverts ", source.reverts()),
                        labelled("note: ", source.note()))
                .filter(fact -> !fact.isEmpty());
        return Stream.concat(
                        Stream.of(item.id() + "  " + item.status().label() + "  " + item.label()),
                        Stream.concat(targets, facts).map(fact -> "  " + fact))
                .map(line -> line.replaceAll("\\p{Cntrl}+", " "));
    }

    private static String line(RolloutRecord.Line line) {
        return line.target() + ": " + line.status().label()
                + (line.run() == null ? "" : ", run " + line.run().id());
    }

    private static String labelled(String label, String text) {
        return text.isEmpty() ? "" : label + text;
    }
}
