"""GStreamer's stock elements put out the same bytes with and without gst-top, ticking and sampling as hard as it can."""

import harness

VIDEO = "videotestsrc num-buffers=12 pattern=ball ! video/x-raw,format=I420,width=176,height=144,framerate=25/1 ! queue"
AUDIO = "audiotestsrc num-buffers=30 wave=saw ! audio/x-raw,rate=48000,channels=2 ! queue ! audioconvert ! audioresample"
H264 = f"{VIDEO} ! x264enc threads=2 ! h264parse"
FIXED_RTP = "ssrc=1 seqnum-offset=0 timestamp-offset=0 mtu=300"


class Stock(harness.Case):
    def launch(self, pipeline, output):
        self.run_program("gst-launch-1.0", "-q", *f"{pipeline} ! filesink location={output}".split())

    def compare(self, pipelines):
        for pipeline in pipelines:
            with self.subTest(pipeline):
                self.launch(pipeline, "plain")
                report = self.report("-d", 0.01, "--functions", f"{pipeline} ! filesink name=out location=watched")
                plain = (self.dir / "plain").read_bytes()
                self.assertGreater(len(plain), 0)
                self.assertTrue((self.dir / "watched").read_bytes() == plain, "the bytes differ")
                self.assertGreater(report["by"]["out"]["buffers_in"], 0)

    def test_video_filters(self):
        """Not edgetv or warptv, which put out memory that they never wrote, as audiowsinclimit does."""
        self.compare(f"{VIDEO} ! videoconvert ! {filters}" for filters in (
            "videoscale n-threads=2 ! video/x-raw,width=99,height=77 ! videoconvert n-threads=2 ! video/x-raw,format=BGRx",
            "videorate ! video/x-raw,framerate=45/1 ! videorate ! video/x-raw,framerate=10/1",
            "videoflip method=clockwise ! videobalance hue=0.5 ! gamma gamma=2 ! videomedian",
            "videocrop left=8 ! videobox top=-8 ! aspectratiocrop aspect-ratio=1/1",
            "alpha method=green ! videoconvert ! vertigotv",
            "deinterlace mode=interlaced",
            "timeoverlay ! textoverlay text=same",
        ))

    def test_still_image(self):
        self.need_gstreamer(16, "eos-after")
        self.compare([f"{VIDEO} ! imagefreeze ! identity eos-after=6"])

    def test_audio_filters(self):
        self.compare(f"{AUDIO} ! {filters}" for filters in (
            "audio/x-raw,rate=22050,channels=1,format=F32LE ! audiorate ! volume volume=0.5 ! level ! spectrum",
            "audioamplify amplification=2 ! audioinvert degree=0.3 ! audiodynamic ! audiopanorama panorama=0.5",
            "audiocheblimit cutoff=900 ! audioecho delay=1000000 intensity=0.5",
            "equalizer-10bands band3=6 ! audioconvert ! scaletempo",
            "deinterleave name=d  d.src_0 ! queue ! fakesink  d.src_1 ! queue",
        ))

    def test_queues_branches_and_mixers(self):
        self.compare((
            f"{VIDEO} ! queue2 ! multiqueue ! valve ! bin.( identity ! bin.( identity ) ) ! queue max-size-buffers=1",
            f"{VIDEO} ! input-selector ! funnel",
            f"concat name=c  {VIDEO} ! c.  {VIDEO} ! videoflip method=vertical-flip ! c.  c.",
            f"{VIDEO} ! tee name=t ! queue ! compositor name=m sink_1::xpos=40 sink_1::alpha=0.5  t. ! queue ! m.  m.",
            f"{AUDIO} ! tee name=t ! queue ! audiomixer name=m  t. ! queue ! m.  m.",
            f"{AUDIO} ! tee name=t ! queue ! adder name=m  t. ! queue ! m.  m.",
        ))

    def test_video_codecs(self):
        self.compare(f"{VIDEO} ! videoconvert ! {codec}" for codec in (
            "jpegenc", "jpegenc ! jpegdec", "pngenc ! pngdec", "theoraenc ! theoraparse ! theoradec", "y4menc",
            "vp8enc deadline=0 ! vp8dec threads=2", "vp9enc deadline=1 threads=1 ! vp9dec",
            "x264enc threads=2", "x264enc threads=2 ! h264parse ! avdec_h264 max-threads=2",
            "avenc_mpeg4 ! mpeg4videoparse ! avdec_mpeg4", "avenc_ffv1 ! avdec_ffv1",
        ))

    def test_audio_codecs(self):
        self.compare(f"{AUDIO} ! {codec}" for codec in (
            "vorbisenc ! vorbisparse ! vorbisdec", "opusenc ! opusdec", "flacenc ! flacparse ! flacdec",
            "lamemp3enc ! mpegaudioparse ! mpg123audiodec", "wavpackenc ! wavpackdec", "speexenc ! speexdec",
            "alawenc ! alawdec ! mulawenc", "avenc_aac ! aacparse ! avdec_aac", "avenc_ac3 ! ac3parse ! avdec_ac3",
        ))

    def test_muxers(self):
        """Others write the date or a random id, and are compared by what comes out of their files."""
        self.compare((
            f"{AUDIO} ! wavenc",
            f"avimux name=m  {VIDEO} ! jpegenc ! m.video_0  {AUDIO} ! m.audio_0  m.",
            f"{VIDEO} ! jpegenc ! multipartmux",
            f"{H264} ! mpegtsmux",
            f"{VIDEO} ! jpegenc ! matroskamux streamable=true ! matroskademux",
            f"{AUDIO} ! vorbisenc ! oggmux ! oggdemux",
            f"{H264} ! flvmux streamable=true ! flvdemux",
        ))

    def test_files_pulled_and_pushed(self):
        for writer, reader in (
            (f"{AUDIO} ! wavenc", "wavparse"),
            (f"{AUDIO} ! flacenc", "flacparse ! flacdec"),
            (f"{AUDIO} ! lamemp3enc ! id3v2mux", "id3demux ! mpegaudioparse"),
            (f"{AUDIO} ! vorbisenc ! oggmux", "oggdemux ! vorbisdec"),
            (f"{VIDEO} ! jpegenc ! avimux", "avidemux ! jpegdec"),
            (f"{VIDEO} ! vp8enc ! webmmux", "matroskademux ! vp8dec"),
            (f"{VIDEO} ! jpegenc ! qtmux faststart=true", "decodebin"),
            (f"{H264} ! mp4mux faststart=true", "qtdemux ! h264parse ! avdec_h264"),
            (f"{H264} ! mpegtsmux", "tsdemux ! h264parse"),
            (VIDEO, "rawvideoparse width=176 height=144"),
        ):
            with self.subTest(writer):
                self.launch(writer, "input")
                self.compare(f"filesrc location=input ! {between} {reader}" for between in ("", "queue !"))

    def test_rtp_and_its_buffer_lists(self):
        for media, name, encoding in ((H264, "h264", ""), (f"{VIDEO} ! jpegenc", "jpeg", ""), (VIDEO, "vraw", ""),
                                      (f"{VIDEO} ! vp8enc deadline=0", "vp8", "picture-id-mode=none"),
                                      (AUDIO, "L16", "buffer-list=true"), (f"{AUDIO} ! opusenc", "opus", "")):
            packets = f"{media} ! rtp{name}pay {FIXED_RTP} {encoding} ! queue"
            self.compare((packets, f"{packets} ! identity ! rtp{name}depay"))


if __name__ == "__main__":
    harness.main()
