import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Scanner;

/** What the clients share: the bodies, the closed loop, the checks and the report. */
final class Load {
  static final String HOST = "127.0.0.1";
  static final int SIZE = 256;

  private static final int CONNECTIONS = 64;
  private static final int FIRST_MESSAGE_LIMIT_S = 60;
  private static final int GRACE_S = 10;
  private static final double MICROS_PER_TICK = 10_000;
  private static final int FILLER_STARTS = 1 << 20;
  private static final byte[] FILLER = filler();

  /** The messages numbered from {@code first} up to, and not including, {@code end}. */
  record Range(int first, int end) {}

  interface Step {
    void run() throws Exception;
  }

  private record Sample(long nanos, long messages, long serverTicks, long ownTicks) {}

  final String workload;
  final int batch;
  final int window;
  final int port;

  private final String peer;
  private final ProcessHandle server;

  private final BitSet confirmed = new BitSet();
  private final BitSet consumed = new BitSet();
  private boolean sending;
  private int sent;
  private int completed;
  private int duplicated;
  private int reordered;
  private int corrupt;

  Load(String[] args) {
    peer = args[0];
    workload = args[1];
    batch = Integer.parseInt(args[2]);
    port = Integer.parseInt(args[3]);
    server = ProcessHandle.of(Long.parseLong(args[4])).orElseThrow();
    window = CONNECTIONS * batch;
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> fail(error));
  }

  static void fail(Throwable error) {
    error.printStackTrace();
    System.exit(3);
  }

  /** Repeats the step on a new thread until the process ends. */
  static void repeat(Step step) {
    new Thread(
            () -> {
              try {
                while (true) step.run();
              } catch (Exception e) {
                fail(e);
              }
            })
        .start();
  }

  // ---- Bodies: a message's number, then random letters that follow from it ----

  private static byte[] filler() {
    var random = new Random(1);
    var bytes = new byte[FILLER_STARTS + SIZE];
    for (int i = 0; i < bytes.length; i++) bytes[i] = (byte) ('a' + random.nextInt(26));
    return bytes;
  }

  static byte[] body(int number) {
    int start = Math.floorMod(number * 1789, FILLER_STARTS);
    byte[] body = Arrays.copyOfRange(FILLER, start, start + SIZE);
    ByteBuffer.wrap(body).putInt(number);
    return body;
  }

  /** Returns -1 unless the body is intact. */
  static int numberOf(byte[] body) {
    if (body.length != SIZE) return -1;
    int number = ByteBuffer.wrap(body).getInt();
    return Arrays.equals(body, body(number)) ? number : -1;
  }

  // ---- The closed loop: a message holds its place until it is both confirmed and consumed ----

  /** Waits for room in the window, and returns from 1 to {@code most} messages to send. */
  synchronized Range take(int most) throws InterruptedException {
    while (!sending || room() == 0) wait();
    var range = new Range(sent, Math.addExact(sent, Math.min(most, room())));
    sent = range.end();
    if (room() > 0) notify();
    return range;
  }

  private int room() {
    return window - (sent - completed);
  }

  /** The broker has said that it stored these messages. */
  synchronized void confirmed(int first, int end) {
    for (int number = first; number < end; number++) {
      if (confirmed.get(number)) continue;
      confirmed.set(number);
      if (consumed.get(number)) complete();
    }
  }

  /** These messages were received and acknowledged, or read back from a log. */
  synchronized void consumed(int[] numbers) {
    for (int number : numbers) {
      if (number < 0 || number >= sent) {
        corrupt++;
      } else if (consumed.get(number)) {
        duplicated++;
      } else {
        consumed.set(number);
        if (confirmed.get(number)) complete();
      }
    }
  }

  synchronized void reordered() {
    reordered++;
  }

  private void complete() {
    if (room() == 0) notify();
    completed++;
  }

  private synchronized int completed() {
    return completed;
  }

  private synchronized int startSending() {
    sending = true;
    notifyAll();
    return completed;
  }

  private synchronized int stopSending() {
    sending = false;
    return sent;
  }

  // ---- Measuring ----

  /** Runs the client's loop for each line of input, which has the seconds to warm up and to measure. */
  void measure() throws InterruptedException {
    for (var turns = new Scanner(System.in, StandardCharsets.US_ASCII); turns.hasNextInt(); ) {
      await(startSending() + 1, FIRST_MESSAGE_LIMIT_S);
      Thread.sleep(turns.nextInt() * 1000L);
      Sample from = sample();
      Thread.sleep(turns.nextInt() * 1000L);
      Sample to = sample();
      long rssKb = serverTree().stream().mapToLong(Load::rssKb).sum();
      await(stopSending(), GRACE_S);
      int status = report(from, to, rssKb);
      if (status != 0) System.exit(status);
    }
    System.exit(0);
  }

  /** Waits until so many messages are complete, or none has completed for the limit. */
  private void await(int messages, int limitSeconds) throws InterruptedException {
    for (int idle = 0, seen = 0; completed() < messages && idle < limitSeconds * 10; ) {
      Thread.sleep(100);
      idle = completed() == seen ? idle + 1 : 0;
      seen = completed();
    }
  }

  private Sample sample() {
    long serverTicks = serverTree().stream().mapToLong(Load::cpuTicks).sum();
    return new Sample(System.nanoTime(), completed(), serverTicks, cpuTicks(ProcessHandle.current()));
  }

  private List<ProcessHandle> serverTree() {
    var tree = new ArrayList<>(List.of(server));
    server.descendants().forEach(tree::add);
    return tree;
  }

  /** User and system time of a process, and of its children that have ended. */
  private static long cpuTicks(ProcessHandle process) {
    String stat = proc(process, "stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).trim().split(" ");
    return Arrays.stream(fields).skip(11).limit(4).mapToLong(Long::parseLong).sum();
  }

  private static long rssKb(ProcessHandle process) {
    return proc(process, "status")
        .lines()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  /** Returns "" if the process has ended. */
  private static String proc(ProcessHandle process, String name) {
    try {
      return Files.readString(Path.of("/proc", Long.toString(process.pid()), name));
    } catch (IOException e) {
      return "";
    }
  }

  /** Returns the exit status. */
  private synchronized int report(Sample from, Sample to, long rssKb) {
    double elapsed = (to.nanos() - from.nanos()) / 1e9;
    double messages = to.messages() - from.messages();
    double serverMicros = (to.serverTicks() - from.serverTicks()) * MICROS_PER_TICK;
    double ownMicros = (to.ownTicks() - from.ownTicks()) * MICROS_PER_TICK;
    boolean gone = !server.isAlive();
    int lost = gone ? 0 : confirmed.cardinality() - completed;
    String ending = gone ? "server_gone" : completed < sent ? "stalled" : "finished";
    String names = "{\"peer\":\"%s\",\"workload\":\"%s\",\"ending\":\"%s\"";
    System.out.println(
        names.formatted(peer, workload, ending)
            + field("batch", batch, 0)
            + field("size", SIZE, 0)
            + field("in_flight", window, 0)
            + field("seconds", elapsed, 2)
            + field("messages", messages, 0)
            + field("messages_per_s", messages / elapsed, 1)
            + field("loadgen_cpu_us_per_message", ownMicros / messages, 2)
            + field("server_cpu_us_per_message", serverMicros / messages, 2)
            + field("server_cores", serverMicros / 1e6 / elapsed, 2)
            + field("server_rss_mb", rssKb / 1024.0, 0)
            + field("acked", confirmed.cardinality(), 0)
            + field("received", consumed.cardinality(), 0)
            + field("lost", lost, 0)
            + field("duplicated", duplicated, 0)
            + field("reordered", reordered, 0)
            + field("corrupt", corrupt, 0)
            + "}");
    if (lost + corrupt + reordered > 0) return 1;
    return ending.equals("finished") && messages > 0 ? 0 : 3;
  }

  private static String field(String name, double value, int decimals) {
    String number = String.format(Locale.ROOT, "%." + decimals + "f", value);
    return ",\"" + name + "\":" + (Double.isFinite(value) ? number : "null");
  }
}
