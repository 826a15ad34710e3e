package io.khlong.internal.server.cli;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;

/** Handles SIGHUP. Java's API for that is called by reflection, since naming it draws a warning that cannot be turned off. */
final class Sighup {
    private Sighup() {}

    static void onSignal(Runnable action) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (method.getDeclaringClass() == Object.class) {
                return method.invoke(action, arguments);
            }
            action.run();
            return null;
        };
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            signal.getMethod("handle", signal, handlerType)
                    .invoke(
                            null,
                            signal.getConstructor(String.class).newInstance("HUP"),
                            Proxy.newProxyInstance(
                                    Sighup.class.getClassLoader(), new Class<?>[] {handlerType}, handler));
        } catch (ReflectiveOperationException e) {
            // Windows has no such signal.
            System.getLogger(Sighup.class.getName()).log(System.Logger.Level.DEBUG, "Cannot handle SIGHUP", e);
        }
    }
}
