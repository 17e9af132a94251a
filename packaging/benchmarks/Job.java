import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A command that is timed as a whole process, and the exit code that it must end with. */
record Job(String name, int exitCode, List<String> command) {
    private static final int RUNS = 5;

    /**
     * Prints each job's time against that of the first. The jobs take turns. A first round, which is not timed, warms the
     * caches and watches their memory.
     */
    static void compare(List<Job> jobs) throws Exception {
        Map<Job, Long> megabytes = new LinkedHashMap<>();
        Map<Job, List<Double>> seconds = new LinkedHashMap<>();
        for (Job job : jobs) {
            megabytes.put(job, job.peakMegabytes());
        }
        for (int run = 0; run < RUNS; run++) {
            for (Job job : jobs) {
                long start = System.nanoTime();
                job.finish(job.start());
                seconds.computeIfAbsent(job, key -> new ArrayList<>()).add((System.nanoTime() - start) / 1e9);
            }
        }
        double baseline = percentile(seconds.get(jobs.get(0)), 50);
        for (Job job : jobs) {
            double median = percentile(seconds.get(job), 50);
            print("%-22s %6.2f s %5.2f x pg_dump %6d MB", job.name(), median, median / baseline, megabytes.get(job));
        }
    }

    /** Zero where there is no {@code /proc}. */
    private long peakMegabytes() throws Exception {
        Process process = start();
        long kilobytes = 0;
        while (!process.waitFor(2, TimeUnit.MILLISECONDS)) {
            try {
                for (String line : Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"))) {
                    if (line.startsWith("VmHWM:")) {
                        kilobytes = Long.parseLong(line.replaceAll("\\D", ""));
                    }
                }
            } catch (IOException endedOrNotLinux) {
                break;
            }
        }
        finish(process);
        return kilobytes / 1024;
    }

    Process start() throws IOException {
        return new ProcessBuilder(command)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    void finish(Process process) throws InterruptedException {
        if (process.waitFor() != exitCode) {
            throw new IllegalStateException(name + " ended with exit code " + process.exitValue());
        }
    }

    static double percentile(List<Double> samples, int percent) {
        return samples.stream().sorted().toList().get((samples.size() * percent - 1) / 100);
    }

    static void print(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
