package dev.paceproof.engine.image;

import dev.paceproof.engine.download.Connections;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/**
 * Gives the environment's proxy to the registry client, which asks only the JVM's one default selector. Other code that asks
 * it, such as Temporal's client, gets what it got before.
 */
final class ScopedProxy extends ProxySelector {
    private static final ScopedValue<Connections> CURRENT = ScopedValue.newInstance();

    static {
        ProxySelector.setDefault(new ScopedProxy(ProxySelector.getDefault()));
    }

    private final ProxySelector others;

    private ScopedProxy(ProxySelector others) {
        this.others = others;
    }

    static <T, X extends Throwable> T within(Connections connections, ScopedValue.CallableOp<T, X> call) throws X {
        return ScopedValue.where(CURRENT, connections).call(call);
    }

    @Override
    public List<Proxy> select(URI url) {
        return Optional.of(url)
                .filter(_ -> CURRENT.isBound() && url.getScheme().startsWith("http"))
                .flatMap(_ -> CURRENT.get().proxyOffThisHost(url))
                .map(proxy -> List.of(new Proxy(
                        Proxy.Type.HTTP,
                        InetSocketAddress.createUnresolved(
                                proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort()))))
                .orElseGet(() -> others.select(url));
    }

    @Override
    public void connectFailed(URI url, SocketAddress address, IOException problem) {
        others.connectFailed(url, address, problem);
    }
}
