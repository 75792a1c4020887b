package dev.paceproof.simulator.dialects;

import dev.paceproof.simulator.http.Exchange;
import dev.paceproof.simulator.http.Handler;
import dev.paceproof.simulator.serving.Refusal;
import java.util.HashMap;
import java.util.Map;

/** Handlers by path. Each path takes one method. */
final class Routes {
    private record Route(String method, Handler handler) {}

    private final Map<String, Route> byPath = new HashMap<>();

    void get(String path, Handler handler) {
        byPath.put(path, new Route("GET", handler));
    }

    void post(String path, Handler handler) {
        byPath.put(path, new Route("POST", handler));
    }

    void remove(String path) {
        byPath.remove(path);
    }

    Handler find(Exchange exchange) {
        Route route = byPath.get(exchange.path());
        if (route == null) {
            throw new Refusal(404, "Not Found");
        }
        if (!route.method().equals(exchange.method().equals("HEAD") ? "GET" : exchange.method())) {
            throw new Refusal(405, exchange.path() + " takes " + route.method());
        }
        return route.handler();
    }
}
