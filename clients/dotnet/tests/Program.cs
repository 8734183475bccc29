using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;

namespace Bobbin.Client.Tests
{
    /// <summary>
    /// Runs the named test, or side by side all those of the named class, against the gateway in BOBBIN_URL. The JUnit
    /// classes named Dotnet*IT provide the gateway and the faults. It prints the name of each test that passes.
    /// </summary>
    internal static class Program
    {
        public static int Main(string[] args)
        {
            const BindingFlags Own = BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly;
            string[] name = args[0].Split('.');
            Type suite = Type.GetType("Bobbin.Client.Tests." + name[0], true);
            var tests = suite.GetMethods(Own).Where(method => name.Length == 1 || name[1] == method.Name);
            bool[] passed = Task.WhenAll(tests.Select(method => Task.Run(() => RunAsync(method)))).Result;
            return passed.Length > 0 && passed.All(one => one) ? 0 : 1;
        }

        private static async Task<bool> RunAsync(MethodInfo method)
        {
            try
            {
                using (var test = (Test)Activator.CreateInstance(method.DeclaringType))
                {
                    test.Folder = Directory.CreateDirectory(method.Name).FullName;
                    var running = (Task)method.Invoke(test, null);
                    await await Task.WhenAny(running,
                        Task.Delay(TimeSpan.FromMinutes(1)).ContinueWith(late => throw new TimeoutException()));
                }
                Console.WriteLine(method.Name);
                return true;
            }
            catch (Exception e)
            {
                Console.Error.WriteLine($"{method.Name} failed: {e}");
                return false;
            }
        }
    }
}
