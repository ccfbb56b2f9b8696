package dev.slipway.site;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;

/** Puts a hook round every call of a login node. */
public final class Intercepted {
  /** Makes the call as it was asked for. */
  public interface Call {
    Object make() throws IOException;
  }

  /** Decides the fate of a call. It may change the arguments before it makes it. */
  public interface Hook {
    Object around(String method, Object[] arguments, Call call) throws IOException;
  }

  private Intercepted() {}

  public static LoginNode node(LoginNode real, Hook hook) {
    return (LoginNode)
        Proxy.newProxyInstance(
            LoginNode.class.getClassLoader(),
            new Class<?>[] {LoginNode.class},
            (proxy, method, arguments) ->
                hook.around(
                    method.getName(),
                    arguments,
                    () -> {
                      try {
                        return method.invoke(real, arguments);
                      } catch (InvocationTargetException | IllegalAccessException e) {
                        if (e.getCause() instanceof IOException failure) {
                          throw failure;
                        }
                        throw new AssertionError(e.getCause());
                      }
                    }));
  }
}
