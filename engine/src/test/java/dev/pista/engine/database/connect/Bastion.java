package dev.pista.engine.database.connect;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.forward.AcceptAllForwardingFilter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;

/** An SSH server on loopback, with the files that a user of it would have. */
final class Bastion implements AutoCloseable {
    private final SshServer server = SshServer.setUpDefaultServer();
    private final Path folder;

    Bastion(Path folder) throws Exception {
        this.folder = folder;
        KeyPair host = Authority.newKeys("EC");
        KeyPair user = Authority.newKeys("EC");
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(KeyPairProvider.wrap(host));
        server.setPublickeyAuthenticator(
                (name, key, session) -> name.equals("dba") && KeyUtils.compareKeys(key, user.getPublic()));
        server.setForwardingFilter(AcceptAllForwardingFilter.INSTANCE);
        server.start();
        Authority.writePem(key(), new JcaPKCS8Generator(user.getPrivate(), null));
        Files.writeString(folder.resolve("known"), "bastion " + PublicKeyEntry.toString(host.getPublic()) + "\n");
        Files.writeString(folder.resolve("changed"), "bastion " + PublicKeyEntry.toString(user.getPublic()) + "\n");
        Files.writeString(config(), """
                Host jumped
                  ProxyJump bastion
                Host jumped-unknown
                  ProxyJump unknown
                Host jumped-twice
                  ProxyJump unknown,bastion
                Host piped
                  ProxyCommand ssh -F "%1$s/config" -W %%h:%%p bastion
                Host piped-unknown
                  ProxyCommand ssh -F "%1$s/config" -W %%h:%%p unknown
                Host unknown
                  UserKnownHostsFile "%1$s/none"
                  StrictHostKeyChecking no
                Host changed
                  UserKnownHostsFile "%1$s/changed"
                Host agent
                  IdentityAgent "%1$s/agent"
                  IdentityFile "%1$s/none"
                Host * !agent
                  IdentityFile "%1$s/key"
                Host * !127.0.0.1
                  Port %2$s
                Host *
                  HostName 127.0.0.1
                  HostKeyAlias bastion
                  User dba
                  IdentityAgent none
                  UserKnownHostsFile "%1$s/known"
                  GlobalKnownHostsFile "%1$s/none"
                """.formatted(folder, server.getPort()));
    }

    Target through(String destination, Target target) {
        return target.with(Keyword.SSH, destination).with(Keyword.SSH_CONFIG, config().toString());
    }

    Path key() {
        return folder.resolve("key");
    }

    int port() {
        return server.getPort();
    }

    int sessions() {
        return server.getActiveSessions().size();
    }

    private Path config() {
        return folder.resolve("config");
    }

    @Override
    public void close() throws IOException {
        server.stop(true);
    }
}
