package dev.slipway.cli;

import dev.slipway.cli.command.AllocCommand;
import dev.slipway.cli.command.BatchJobArgument;
import dev.slipway.cli.command.CancelCommand;
import dev.slipway.cli.command.CheckCommand;
import dev.slipway.cli.command.CopyCommand;
import dev.slipway.cli.command.DoctorCommand;
import dev.slipway.cli.command.ExecCommand;
import dev.slipway.cli.command.GateCommand;
import dev.slipway.cli.command.ImportCommand;
import dev.slipway.cli.command.InfoCommand;
import dev.slipway.cli.command.ListCommand;
import dev.slipway.cli.command.LoginCommand;
import dev.slipway.cli.command.LogoutCommand;
import dev.slipway.cli.command.LogsCommand;
import dev.slipway.cli.command.LsCommand;
import dev.slipway.cli.command.PortForwardCommand;
import dev.slipway.cli.command.PurgeCommand;
import dev.slipway.cli.command.RemoveCommand;
import dev.slipway.cli.command.RenderCommand;
import dev.slipway.cli.command.RerunCommand;
import dev.slipway.cli.command.RestartCommand;
import dev.slipway.cli.command.RunCommand;
import dev.slipway.cli.command.ShellCommand;
import dev.slipway.cli.command.SignalCommand;
import dev.slipway.cli.command.SnapshotCommand;
import dev.slipway.cli.command.StatusCommand;
import dev.slipway.cli.command.SubmitCommand;
import dev.slipway.cli.command.SubmitFlags;
import dev.slipway.cli.command.SyncCommand;
import dev.slipway.cli.command.TopCommand;
import dev.slipway.cli.command.WaitCommand;
import dev.slipway.cli.kube.ApiServer;
import dev.slipway.cli.kube.PluginException;
import dev.slipway.cli.terminal.Console;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The plugin's entry point: finds the command, runs it, and turns any mistake into one line. */
public final class KubectlSlurm {
  static final Map<String, Class<?>> COMMANDS = new LinkedHashMap<>();

  private static final int BROKEN_PIPE = 141;

  static {
    COMMANDS.put("run", RunCommand.class);
    COMMANDS.put("shell", ShellCommand.class);
    COMMANDS.put("alloc", AllocCommand.class);
    COMMANDS.put("snapshot", SnapshotCommand.class);
    COMMANDS.put("submit", SubmitCommand.class);
    COMMANDS.put("import", ImportCommand.class);
    COMMANDS.put("render", RenderCommand.class);
    COMMANDS.put("check", CheckCommand.class);
    COMMANDS.put("doctor", DoctorCommand.class);
    COMMANDS.put("login", LoginCommand.class);
    COMMANDS.put("logout", LogoutCommand.class);
    COMMANDS.put("purge", PurgeCommand.class);
    COMMANDS.put("gate", GateCommand.class);
    COMMANDS.put("info", InfoCommand.class);
    COMMANDS.put("list", ListCommand.class);
    COMMANDS.put("status", StatusCommand.class);
    COMMANDS.put("wait", WaitCommand.class);
    COMMANDS.put("logs", LogsCommand.class);
    COMMANDS.put("top", TopCommand.class);
    COMMANDS.put("exec", ExecCommand.class);
    COMMANDS.put("ls", LsCommand.class);
    COMMANDS.put("cp", CopyCommand.class);
    COMMANDS.put("sync", SyncCommand.class);
    COMMANDS.put("rm", RemoveCommand.class);
    COMMANDS.put("port-forward", PortForwardCommand.class);
    COMMANDS.put("signal", SignalCommand.class);
    COMMANDS.put("cancel", CancelCommand.class);
    COMMANDS.put("restart", RestartCommand.class);
    COMMANDS.put("rerun", RerunCommand.class);
  }

  private KubectlSlurm() {}

  public static void main(String[] arguments) {
    System.exit(run(List.of(arguments)));
  }

  static int run(List<String> arguments) {
    try {
      return dispatch(arguments);
    } catch (Console.ReaderGone e) {
      return BROKEN_PIPE;
    } catch (Exception e) {
      Console.tell(Mistakes.describe(e));
      return 1;
    }
  }

  /** The position of the command's name. Before it come only kubectl's flags and their values. */
  static int commandPosition(List<String> arguments) {
    int at = 0;
    while (at < arguments.size() && arguments.get(at).startsWith("-")) {
      at += arguments.get(at).matches("-n|--(?!help|version|insecure-skip)[^=]+") ? 2 : 1;
    }
    return Math.min(at, arguments.size());
  }

  /** Describes one command only: describing them all would double the start-up time. */
  public static CommandLine parser(String name) {
    Class<?> type = COMMANDS.get(name);
    if (type == null) {
      throw new PluginException(
          "unknown command \"" + name + "\": use one of " + String.join(", ", COMMANDS.keySet()));
    }
    CommandLine parser = new CommandLine(type);
    parser.getCommandSpec().name("kubectl slurm " + name).addOption(helpOption());
    parser.getCommandSpec().usageMessage().width(100).sortOptions(false).abbreviateSynopsis(true);
    parser.getCommandSpec().usageMessage().footerHeading("%nExamples:%n");
    return parser
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setStopAtPositional(type == ImportCommand.class);
  }

  private static int dispatch(List<String> arguments) throws Exception {
    int at = commandPosition(arguments);
    if (at == arguments.size()) {
      return arguments.contains("--version") ? version() : overview();
    }
    String name = arguments.get(at);
    List<String> before = arguments.subList(0, at);
    List<String> after = arguments.subList(at + 1, arguments.size());
    if (name.equals("__complete")) {
      return Completion.print(after);
    } else if (name.equals("version")) {
      return version();
    } else if (name.equals("help")) {
      return after.isEmpty() ? overview() : help(parser(after.get(0)));
    }
    if (!name.equals("import")) {
      ApiServer.warmUp();
    }
    CommandLine parser = parser(name);
    List<String> words = new ArrayList<>(before);
    words.addAll(
        SubmitFlags.COMMANDS.contains(name)
            ? SubmitFlags.separate(after, parser.getCommandSpec())
            : after);
    CommandLine.ParseResult parsed = parser.parseArgs(words.toArray(new String[0]));
    if (parser.isUsageHelpRequested()) {
      return help(parser);
    }
    BatchJobArgument.check(parsed);
    return parser.<Callable<Integer>>getCommand().call();
  }

  private static OptionSpec helpOption() {
    return OptionSpec.builder("-h", "--help").usageHelp(true).description("Show this.").build();
  }

  private static int help(CommandLine parser) {
    Console.print(parser.getUsageMessage(Console.hasColour() ? Ansi.ON : Ansi.OFF));
    return 0;
  }

  private static int overview() {
    CommandSpec root = CommandSpec.create().name("kubectl slurm");
    COMMANDS.forEach((name, type) -> root.addSubcommand(name, new CommandLine(type)));
    root.usageMessage()
        .width(100)
        .description(
            "Runs and follows jobs on a Slurm cluster, through the Kubernetes API server.%n")
        .footerHeading("%nExamples:%n")
        .footer(
            "  kubectl slurm run -N 2 --fetch 'out/*' -- python train.py",
            "  kubectl slurm submit -N 2 --time 1h train.sh",
            "  kubectl slurm logs -f train-x7k2p",
            "",
            "Every command has --help, and takes kubectl's -n, --context, --kubeconfig, --user,",
            "--server, --token, --as, --request-timeout and its other flags for logging in.");
    return help(new CommandLine(root));
  }

  private static int version() {
    Console.print(
        "kubectl-slurm " + KubectlSlurm.class.getPackage().getImplementationVersion() + "\n");
    return 0;
  }
}
