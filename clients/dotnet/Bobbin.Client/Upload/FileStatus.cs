using System;
using System.IO;
using System.Runtime.InteropServices;
using System.Text;
using Microsoft.Win32.SafeHandles;

namespace Bobbin.Client.Upload
{
    /// <summary>What the platform tells of a file, or of a link's target. .NET Standard itself tells too
    /// little.</summary>
    internal sealed class FileStatus
    {
        /// <summary>Within a tick of a file system's clock, a second change could leave the same time.</summary>
        private static readonly TimeSpan Tick = TimeSpan.FromMilliseconds(100);

        public long Size { get; private set; }
        public string Stamp { get; private set; }

        /// <summary>Any later change gives another stamp, even one that keeps the size and modification time.</summary>
        public bool IsTelling { get; private set; }

        /// <summary>A pipe, socket or device.</summary>
        public bool IsSpecial { get; private set; }

        /// <summary>Null where no mode can be read.</summary>
        public bool? IsExecutable { get; private set; }

        public static FileStatus Of(LocalFile file)
        {
            string path = file.Info.FullName;
            try
            {
                return (RuntimeInformation.IsOSPlatform(OSPlatform.Windows) ? OnWindows(file) : OnLinux(path)) ??
                    Anywhere(path);
            }
            catch (Exception e) when (e is EntryPointNotFoundException || e is DllNotFoundException)
            {
                return Anywhere(path);
            }
        }

        private static FileStatus Anywhere(string path)
        {
            var info = new FileInfo(path);
            return new FileStatus { Size = info.Length, Stamp = $"{info.Length}:{info.LastWriteTimeUtc.Ticks}" };
        }

        /// <summary>The offsets are those of struct statx, which are the same on every architecture.</summary>
        private static FileStatus OnLinux(string path)
        {
            const int WorkingFolder = -100;
            const uint TypeModeTimesInodeAndSize = 0x3c3;
            var answer = new byte[256];
            byte[] name = Encoding.UTF8.GetBytes(path + "\0");
            if (NativeMethods.Statx(WorkingFolder, name, 0, TypeModeTimesInodeAndSize, answer) != 0 ||
                (BitConverter.ToUInt32(answer, 0) & TypeModeTimesInodeAndSize) != TypeModeTimesInodeAndSize)
            {
                return null;
            }
            Func<int, long> number = at => BitConverter.ToInt64(answer, at);
            Func<int, long> time = at =>
                DateTimeOffset.FromUnixTimeSeconds(number(at)).Ticks + BitConverter.ToUInt32(answer, at + 8) / 100;
            FileStatus status = Identified(size: number(0x28), written: number(0x70), changed: time(0x60),
                id: $"{number(0x88):x}:{number(0x20):x}");
            int mode = BitConverter.ToUInt16(answer, 0x1c);
            status.IsSpecial = (mode & 0xf000) != 0x8000;
            status.IsExecutable = (mode & 0x40) != 0;
            return status;
        }

        private static FileStatus OnWindows(LocalFile file)
        {
            const int FileBasicInfo = 0;
            const int FileIdInfo = 18;
            var basic = new long[5];
            var id = new long[3];
            using (FileStream stream = file.Open())
            {
                bool told =
                    NativeMethods.GetFileInformationByHandleEx(stream.SafeFileHandle, FileBasicInfo, basic, 40) &&
                    NativeMethods.GetFileInformationByHandleEx(stream.SafeFileHandle, FileIdInfo, id, 24);
                return told
                    ? Identified(stream.Length, written: basic[2], changed: DateTime.FromFileTimeUtc(basic[3]).Ticks,
                          id: $"{id[0]:x}:{id[1]:x}:{id[2]:x}")
                    : null;
            }
        }

        private static FileStatus Identified(long size, long written, long changed, string id)
        {
            // File systems that count whole seconds, such as FAT, may give the modification time as the change time.
            bool isTelling = changed % TimeSpan.TicksPerSecond != 0 && changed < (DateTime.UtcNow - Tick).Ticks;
            return new FileStatus { Size = size, Stamp = $"{size}:{written:x}:{changed}:{id}", IsTelling = isTelling };
        }

        private static class NativeMethods
        {
            [DllImport("libc", EntryPoint = "statx")]
            internal static extern int Statx(int folder, byte[] path, int flags, uint mask, [Out] byte[] answer);

            [DllImport("kernel32.dll")]
            [return:MarshalAs(UnmanagedType.Bool)]
            internal static extern bool GetFileInformationByHandleEx(
                SafeFileHandle file, int kind, [Out] long[] answer, int bytes);
        }
    }
}
