package io.merapi.controllers.plugin;

import static java.util.Objects.requireNonNull;

import io.merapi.policy.job.Arguments;
import io.merapi.policy.job.Companion;
import io.merapi.policy.job.JobPlugin;
import io.merapi.policy.job.JobView;
import io.merapi.policy.job.Plan;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a third party's plugin on threads of its own, so that a crash or an endless call harms only
 * the jobs that name it. Each failure leaves as a refusal.
 */
final class GuardedPlugin implements JobPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(GuardedPlugin.class);
  private static final int THREADS = 4;

  private final String name;
  private final JobPlugin plugin;
  private final Duration patience;
  private final ThreadPoolExecutor threads;
  private final AtomicBoolean hasCrashed = new AtomicBoolean();

  GuardedPlugin(JobPlugin plugin, Duration patience) {
    this.name = requireNonNull(plugin.name(), plugin.getClass() + " has no name");
    this.plugin = plugin;
    this.patience = patience;
    threads =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("job-plugin-" + name + "-", 0).factory());
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Plan plan(JobView job, Arguments arguments) {
    Plan plan = call(() -> requireNonNull(plugin.plan(job, arguments), "plan gave null"));
    return new Plan(
        plan.companions().stream().map(this::guarded).toList(),
        pod ->
            call(() -> {
              plan.outfitter().accept(pod);
              return pod;
            }));
  }

  private Companion guarded(Companion companion) {
    return companion instanceof Companion.Secret(String secret, var data)
        ? new Companion.Secret(secret, () -> call(() -> Map.copyOf(data.get())))
        : companion;
  }

  private <T> T call(Callable<T> work) {
    FutureTask<T> task =
        new FutureTask<>(() -> {
          // Where its libraries look for their own services.
          Thread.currentThread().setContextClassLoader(plugin.getClass().getClassLoader());
          return work.call();
        });
    threads.execute(task);
    try {
      return task.get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof IllegalArgumentException refusal) {
        throw refusal;
      }
      if (!hasCrashed.getAndSet(true)) {
        LOG.error("Job plugin {} failed. Only its first failure is logged", name, failure);
      }
      throw new IllegalArgumentException("the plugin failed: " + failure.getCause(), failure);
    } catch (TimeoutException silence) {
      throw new IllegalArgumentException(
          "the plugin did not answer within " + patience.toMillis() + " ms", silence);
    } catch (InterruptedException interruption) {
      Thread.currentThread().interrupt();
      throw new PluginException("the wait for plugin " + name + " was interrupted");
    } finally {
      if (task.cancel(true)) {
        threads.remove(task);
      }
    }
  }
}
