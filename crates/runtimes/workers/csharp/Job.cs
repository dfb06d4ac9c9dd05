/// <summary>What a `prepare` request asks for, besides its payload and threads.</summary>
sealed class Job
{
    public readonly string Algorithm;
    public readonly byte[] Key, IV, Aad;
    public readonly int TagBytes, Iterations;
    public readonly bool IsAead, IsMac, IsDigest, Derives, Decrypts, Streams, FreshKey, InPlace;

    public Job(Frame request)
    {
        Algorithm = request.Text("algorithm");
        Key = request.Hex("key");
        IV = request.Hex("iv");
        Aad = request.Hex("aad");
        TagBytes = request.Number("tag_bytes");
        Iterations = request.Number("iterations");
        IsAead = request.Text("class") == "aead";
        IsMac = request.Text("class") == "mac";
        IsDigest = IsMac || request.Text("class") == "hash";
        Derives = request.Text("class") == "kdf";
        Decrypts = request.Text("operation") == "decrypt";
        Streams = request.Text("operation") == "stream";
        FreshKey = request.Flag("fresh_key");
        InPlace = request.Flag("in_place");
    }
}
