using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Bobbin.Client.Http;

namespace Bobbin.Client.Upload
{
    /// <summary>Hashes local files, asks which of them the gateway lacks, and sends those.</summary>
    internal sealed class Uploader
    {
        private const int HashesPerQuestion = 1000;

        private readonly Gateway gateway;
        private readonly Transport transport;
        private readonly HashCache cache;
        private readonly int parallelism;

        public Uploader(Gateway gateway, Transport transport, BobbinClientOptions options)
        {
            this.gateway = gateway;
            this.transport = transport;
            cache = new HashCache(options.HashCacheFolder);
            parallelism = options.ParallelUploads;
        }

        /// <summary>Each resource as a request names it.</summary>
        public async Task<IReadOnlyDictionary<Resource, JsonObject>> UploadAsync(
            IEnumerable<Resource> named, IProgress<UploadProgress> progress, CancellationToken cancellationToken)
        {
            List<Resource> resources = named.Distinct().ToList();
            var paths = resources.Select(resource => resource.LocalPath).Where(path => path != null).Distinct();
            Func<Dictionary<string, Source>> scan = () => paths.ToDictionary(path => path, path => new Source(path));
            Dictionary<string, Source> sources = await Task.Run(scan, cancellationToken).ConfigureAwait(false);
            List<LocalFile> files = sources.Values.SelectMany(source => source.Files).ToList();
            await HashAsync(files, cancellationToken).ConfigureAwait(false);

            HashSet<string> missing = await FindMissingAsync(sources.Values, cancellationToken).ConfigureAwait(false);
            // Each content once, and the largest first, so that it does not end alone.
            var lacking = files.Where(file => missing.Remove(file.Sha256)).OrderByDescending(file => file.Size);
            await SendAsync(lacking.ToList(), progress, cancellationToken).ConfigureAwait(false);

            var unnamed = sources.Values.Where(source => source.IsFolder && source.FileSet == null).ToList();
            missing = await FindMissingAsync(unnamed, cancellationToken).ConfigureAwait(false);
            if (missing.Count > 0)
            {
                throw new BobbinException(
                    $"The gateway lacks {missing.Count} files that it has just had. Submit again");
            }
            return resources.ToDictionary(resource => resource,
                resource => resource.LocalPath == null ? resource.ToJson(resource.Sha256, false)
                                                       : sources[resource.LocalPath].Describe(resource));
        }

        /// <summary>The first failure stops the rest, and is what is thrown.</summary>
        private static async Task ForEachAsync<T>(IEnumerable<T> items, int workers,
            Func<T, CancellationToken, Task> work, CancellationToken cancellationToken)
        {
            var queue = new ConcurrentQueue<T>(items);
            using (var stop = CancellationTokenSource.CreateLinkedTokenSource(cancellationToken))
            {
                Func<Task> worker = async () =>
                {
                    try
                    {
                        while (queue.TryDequeue(out T item))
                        {
                            stop.Token.ThrowIfCancellationRequested();
                            await work(item, stop.Token).ConfigureAwait(false);
                        }
                    }
                    catch
                    {
                        stop.Cancel();
                        throw;
                    }
                };
                await Task
                    .WhenAll(Enumerable.Range(0, Math.Min(workers, queue.Count)).Select(number => Task.Run(worker)))
                    .ConfigureAwait(false);
            }
        }

        private async Task HashAsync(List<LocalFile> files, CancellationToken cancellationToken)
        {
            cache.Recall(files);
            List<LocalFile> unknown = files.FindAll(file => file.Sha256 == null);
            if (unknown.Count > 0)
            {
                Func<LocalFile, CancellationToken, Task> hash = (file, stop) => Task.Run(() => file.Hash(stop), stop);
                await ForEachAsync(unknown, Environment.ProcessorCount, hash, cancellationToken).ConfigureAwait(false);
                cache.Remember(unknown);
            }
        }

        /// <summary>A folder that lacks nothing learns its file set.</summary>
        private async Task<HashSet<string>> FindMissingAsync(
            ICollection<Source> sources, CancellationToken cancellationToken)
        {
            var missing = new HashSet<string>();
            foreach (Source folder in sources.Where(source => source.IsFolder))
            {
                JsonValue answer =
                    await gateway.PostAsync(new Route("file-sets"), folder.ToFileSet(), json => json, cancellationToken)
                        .ConfigureAwait(false);
                folder.FileSet = answer["sha256"].Text;
                missing.UnionWith(answer["missing"].ToStrings());
            }
            var hashes = sources.Where(source => !source.IsFolder).Select(source => source.Files[0].Sha256).ToList();
            for (int first = 0; first < hashes.Count; first += HashesPerQuestion)
            {
                var body = new JsonObject { ["sha256"] = hashes.Skip(first).Take(HashesPerQuestion) };
                missing.UnionWith(await gateway
                                      .PostAsync(new Route("resources", "missing"), body,
                                          json => json["missing"].ToStrings(), cancellationToken)
                                      .ConfigureAwait(false));
            }
            return missing;
        }

        private Task SendAsync(
            List<LocalFile> files, IProgress<UploadProgress> progress, CancellationToken cancellationToken)
        {
            long total = files.Sum(file => file.Size);
            long sent = 0;
            var inOrder = new object();
            Action<long> advanced = bytes =>
            {
                lock (inOrder)
                {
                    sent += bytes;
                    progress?.Report(new UploadProgress(sent, total));
                }
            };
            return ForEachAsync(files, parallelism, (file, stop) => SendAsync(file, advanced, stop), cancellationToken);
        }

        private async Task SendAsync(LocalFile file, Action<long> advanced, CancellationToken cancellationToken)
        {
            try
            {
                await new FileSender(gateway, transport, file, advanced)
                    .SendAsync(cancellationToken)
                    .ConfigureAwait(false);
            }
            catch (InvalidRequestException e) when (e.Code == "hash_mismatch")
            {
                cache.Forget(file);
                throw file.Changed(e);
            }
        }
    }
}
