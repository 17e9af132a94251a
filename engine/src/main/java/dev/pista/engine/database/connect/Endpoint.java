package dev.pista.engine.database.connect;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One of a target's servers.
 *
 * @param host the name that certificates and the password file know it by, or the folder of a Unix socket
 * @param address where to connect: the host, unless {@code hostaddr} says otherwise
 */
public record Endpoint(String host, String address, int port) {
    private static final int DEFAULT_PORT = 5432;
    /** Where the builds of libpq look when no host is given. */
    private static final List<String> SOCKET_FOLDERS = List.of("/var/run/postgresql", "/run/postgresql", "/tmp");

    private static final Pattern NUMERIC = Pattern.compile(
            "(?:(?:25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])(?:\\.(?!$)|$)){4}|[0-9A-Fa-f.]*:[0-9A-Fa-f:.]*(?:%\\w+)?");

    public boolean isSocket() {
        return address.startsWith("/");
    }

    String socketFile() {
        return address + "/.s.PGSQL." + port;
    }

    boolean isDefaultSocket() {
        return SOCKET_FOLDERS.contains(host);
    }

    @Override
    public String toString() {
        return isSocket() ? socketFile() : bracketed(host) + ":" + port;
    }

    /** The address, if the text is one. No name is looked up. */
    static Optional<InetAddress> numeric(String text) {
        try {
            return NUMERIC.matcher(text).matches()
                    ? Optional.of(InetAddress.getByName(bracketed(text)))
                    : Optional.empty();
        } catch (UnknownHostException malformed) {
            return Optional.empty();
        }
    }

    static String bracketed(String host) {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    /** Pairs the lists of hosts, addresses and ports. */
    static List<Endpoint> all(Map<Keyword, String> values) {
        String[] hosts = values.getOrDefault(Keyword.HOST, "").split(",", -1);
        String[] addresses = values.getOrDefault(Keyword.HOSTADDR, "").split(",", -1);
        String[] ports = values.getOrDefault(Keyword.PORT, "").split(",", -1);
        int count = Math.max(hosts.length, addresses.length);
        if (values.containsKey(Keyword.HOST)
                && values.containsKey(Keyword.HOSTADDR)
                && hosts.length != addresses.length) {
            throw ConnectionString.invalid(
                    "could not match " + hosts.length + " host names to " + addresses.length + " hostaddr values");
        }
        if (ports.length != 1 && ports.length != count) {
            throw ConnectionString.invalid("could not match " + ports.length + " port numbers to " + count + " hosts");
        }
        List<Endpoint> endpoints = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int port = port(ports[i % ports.length].strip());
            String host = hosts[i % hosts.length].strip();
            String address = addresses[i % addresses.length].strip();
            // A socket's folder here would switch TLS off.
            if (!address.isEmpty() && numeric(address).isEmpty()) {
                throw ConnectionString.invalid("hostaddr must be a numeric IP address; give a name as host");
            }
            if (host.isEmpty() && address.isEmpty()) {
                host = values.containsKey(Keyword.SSH) ? "localhost" : defaultHost(port);
            }
            endpoints.add(new Endpoint(host.isEmpty() ? address : host, address.isEmpty() ? host : address, port));
        }
        return List.copyOf(endpoints);
    }

    private static int port(String text) {
        if (text.isEmpty()) {
            return DEFAULT_PORT;
        }
        int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > 65535) {
            throw ConnectionString.invalid("the port must be a number from 1 to 65535");
        }
        return port;
    }

    private static String defaultHost(int port) {
        return SOCKET_FOLDERS.stream()
                .filter(folder -> Files.exists(Path.of(folder, ".s.PGSQL." + port)))
                .findFirst()
                .orElse("localhost");
    }
}
