package dev.pista.app.cli;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.project.ConfigKey;
import dev.pista.engine.saved.PlanFile;
import dev.pista.engine.saved.SavedPlan;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import java.util.List;

/** {@code pista apply-from} */
final class ApplyFromCommand implements Command {
    private static final int MOST_DIFFERENCES_SHOWN = 10;

    @Override
    public String name() {
        return "apply-from";
    }

    @Override
    public List<ConfigKey> options() {
        return OptionGroups.join(OptionGroups.CONNECTION, OptionGroups.APPLYING, List.of(ConfigKey.FORCE));
    }

    @Override
    public Operands operands() {
        return new Operands("PLAN", 1, 1);
    }

    @Override
    public Exit run(Invocation invocation) {
        SourceFile file = invocation.readOne(invocation.operands().get(0));
        SavedPlan saved = PlanFile.read(file);
        ApplyPrinter printer = new ApplyPrinter(invocation, invocation.config().with(ConfigKey.ONLINE, saved.online()));
        return printer.apply(saved.preSql(), connection -> {
            List<String> drift = saved.drift(connection, file.name());
            if (!drift.isEmpty() && !invocation.config().isOn(ConfigKey.FORCE)) {
                throw new PistaException("the database has drifted since plan file " + file.name()
                        + " was written: run plan again, or pass --force to apply it as it is" + listed(drift));
            } else if (!drift.isEmpty()) {
                printer.addToHeader("-- Warning: the database has drifted since the plan was written");
            }
            return saved.plan();
        });
    }

    private static String listed(List<String> drift) {
        String shown = drift.stream().limit(MOST_DIFFERENCES_SHOWN).collect(joining("\n  ", "\n  ", ""));
        int more = drift.size() - MOST_DIFFERENCES_SHOWN;
        return more > 0 ? shown + "\n  and " + more + " more" : shown;
    }
}
